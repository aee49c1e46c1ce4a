//! Fixtures, replay and checks for gatherflow flows.
