//! The flows that new sessions get, and the older versions that others began with.

mod catalog;
mod pace;
mod version;

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use catalog::Catalog;
use lru::LruCache;
use tokio::task::spawn_blocking;
pub(crate) use version::{Version, name_of};

use crate::store::{Store, StoreError};

/// How many older versions stay compiled.
const MAX_OLDER: NonZeroUsize = NonZeroUsize::new(32).unwrap();

pub(crate) struct Flows {
    current: Mutex<Arc<Catalog>>,
    /// Locked while one is compiled, so that the sessions which wait for it do not each compile it.
    older: tokio::sync::Mutex<LruCache<String, Arc<Version>>>,
}

impl Flows {
    pub(crate) async fn open(store: &Store, catalog: Catalog) -> Result<Self, StoreError> {
        keep(store, &catalog).await?;
        Ok(Self { current: Mutex::new(Arc::new(catalog)), older: LruCache::new(MAX_OLDER).into() })
    }

    pub(crate) fn catalog(&self) -> Arc<Catalog> {
        Arc::clone(&self.current())
    }

    pub(crate) async fn publish(&self, store: &Store, catalog: Catalog) -> Result<(), StoreError> {
        keep(store, &catalog).await?;
        // Calls in progress should not wait for their version to be compiled again.
        let mut older = self.older.lock().await;
        for version in self.catalog().versions().filter(|version| catalog.version(&version.id).is_none()) {
            older.put(version.id.clone(), Arc::clone(version));
        }
        *self.current() = Arc::new(catalog);
        Ok(())
    }

    pub(crate) async fn version(&self, store: &Store, id: &str) -> Result<Arc<Version>, StoreError> {
        if let Some(version) = self.current().version(id) {
            return Ok(Arc::clone(version));
        }
        let mut older = self.older.lock().await;
        if let Some(version) = older.get(id) {
            return Ok(Arc::clone(version));
        }
        let unusable = |why| StoreError::Unreadable(format!("the flow that it began with {why}"));
        let sources = store.flow(id).await?.ok_or_else(|| unusable("is not in the store"))?;
        let restored = spawn_blocking(move || Version::restore(sources)).await.ok().flatten();
        let version = Arc::new(restored.ok_or_else(|| unusable("does not compile in this release"))?);
        older.put(id.to_owned(), Arc::clone(&version));
        Ok(version)
    }

    fn current(&self) -> MutexGuard<'_, Arc<Catalog>> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A flow is stored before any session can begin in it.
async fn keep(store: &Store, catalog: &Catalog) -> Result<(), StoreError> {
    for version in catalog.versions() {
        if !store.is_encrypted() && version.program.has_sensitive_values() {
            return Err(StoreError::Unreadable(format!(
                "the flow `{}` has sensitive values, which are never stored in the clear: set \
                 GATHERFLOW_ENCRYPTION_KEY to 64 hexadecimal digits, as from `openssl rand -hex 32`",
                version.name
            )));
        }
        store.add_flow(&version.id, &version.stored).await?;
    }
    Ok(())
}
