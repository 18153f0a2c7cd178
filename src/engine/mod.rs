//! The session: a game, options and the search thread. Typed calls in, typed events out.
