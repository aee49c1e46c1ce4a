//! Keeps what was worked out, for every thread of a search.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

pub(super) struct Memo<Key, Value>(RwLock<HashMap<Key, Arc<Value>>>);

impl<Key, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<Key: Eq + Hash, Value> Memo<Key, Value> {
    /// `make` must depend on the key alone, since any thread may be the first to run it.
    pub(super) fn get(&self, key: Key, make: impl FnOnce() -> Value) -> Arc<Value> {
        let known = self.read().get(&key).cloned();
        known.unwrap_or_else(|| {
            let made = Arc::new(make());
            Arc::clone(self.0.write().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert(made))
        })
    }

    /// In no fixed order.
    pub(super) fn values(&self) -> Vec<Arc<Value>> {
        self.read().values().cloned().collect()
    }

    fn read(&self) -> RwLockReadGuard<'_, HashMap<Key, Arc<Value>>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}
