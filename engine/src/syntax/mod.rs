//! From a file to a tree with spans.
