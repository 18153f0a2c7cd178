//! Proofs: the whole strategy behind a result, and its check.
