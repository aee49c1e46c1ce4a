//! Regexes as flows write them.
