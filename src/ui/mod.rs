//! The terminal game and the browser board.
