//! Encryption at rest.
//!
//! A stored value is the byte 0 and its text; or the byte 1, a key id, a nonce and its XChaCha20-Poly1305 ciphertext.

use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::sql::StoreError;

const CLEAR: u8 = 0;
const SEALED: u8 = 1;
const KEY_ID_BYTES: usize = 4;
const NONCE_BYTES: usize = 24;

/// The first key seals. The others only open, so that a key can be replaced while its sessions live on.
#[derive(Default)]
pub(crate) struct Keys(Vec<Key>);

struct Key {
    id: Vec<u8>,
    cipher: XChaCha20Poly1305,
}

impl Keys {
    /// Reads keys of 64 hexadecimal digits, with commas between them.
    pub(crate) fn parse(list: &str) -> Option<Self> {
        let key = |digits: &str| {
            let bytes = Zeroizing::new(hex::decode(digits.trim()).ok()?);
            let id = Sha256::digest(&*bytes).into_iter().take(KEY_ID_BYTES).collect();
            Some(Key { id, cipher: XChaCha20Poly1305::new_from_slice(&bytes).ok()? })
        };
        list.split(',').map(key).collect::<Option<_>>().map(Self)
    }

    /// `place` says whose value this is and where it is kept. Moved anywhere else, it does not open.
    pub(super) fn seal(&self, place: &str, text: &str) -> Result<Vec<u8>, StoreError> {
        let Some(key) = self.0.first() else { return Ok([&[CLEAR], text.as_bytes()].concat()) };
        let failed = || StoreError::Unavailable("a value could not be encrypted".to_owned());
        let mut nonce = [0; NONCE_BYTES];
        getrandom::fill(&mut nonce).map_err(|_| failed())?;
        let payload = Payload { msg: text.as_bytes(), aad: place.as_bytes() };
        let ciphertext = key.cipher.encrypt(&XNonce::from(nonce), payload).map_err(|_| failed())?;
        Ok([[SEALED].as_slice(), &key.id, &nonce, &ciphertext].concat())
    }

    pub(super) fn open(&self, place: &str, stored: &[u8]) -> Result<String, StoreError> {
        let bytes = match stored.split_first() {
            Some((&CLEAR, text)) => text.to_vec(),
            Some((&SEALED, sealed)) => self.decrypt(place, sealed)?,
            _ => return Err(damaged()),
        };
        String::from_utf8(bytes).map_err(|_| damaged())
    }

    fn decrypt(&self, place: &str, sealed: &[u8]) -> Result<Vec<u8>, StoreError> {
        let (id, rest) = sealed.split_at_checked(KEY_ID_BYTES).ok_or_else(damaged)?;
        let (nonce, ciphertext) = rest.split_first_chunk::<NONCE_BYTES>().ok_or_else(damaged)?;
        let key = self.0.iter().find(|key| key.id == id).ok_or_else(|| {
            let id = hex::encode(id);
            StoreError::Unreadable(format!("it was encrypted with the key {id}: add that to GATHERFLOW_ENCRYPTION_KEY"))
        })?;
        let payload = Payload { msg: ciphertext, aad: place.as_bytes() };
        key.cipher.decrypt(&XNonce::from(*nonce), payload).map_err(|_| damaged())
    }
}

fn damaged() -> StoreError {
    StoreError::Unreadable("its stored bytes are damaged, or belong to another session".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(digits: &[&str]) -> Keys {
        Keys::parse(&digits.iter().map(|digit| digit.repeat(64)).collect::<Vec<_>>().join(", ")).unwrap()
    }

    #[test]
    fn a_sealed_value_opens_only_in_its_own_place() {
        let keys = keys(&["a"]);
        let sealed = keys.seal("record 1", "Zoë").unwrap();
        assert_eq!(keys.open("record 1", &sealed).unwrap(), "Zoë");
        assert!(keys.open("record 2", &sealed).is_err());
        assert_ne!(sealed, keys.seal("record 1", "Zoë").unwrap());
    }

    #[test]
    fn an_older_key_opens_and_a_missing_one_is_named() {
        let sealed = keys(&["a"]).seal("record 1", "Zoë").unwrap();
        assert_eq!(keys(&["B", "A"]).open("record 1", &sealed).unwrap(), "Zoë");
        let error = keys(&["b"]).open("record 1", &sealed).unwrap_err();
        assert!(error.to_string().contains("GATHERFLOW_ENCRYPTION_KEY"), "{error}");
    }

    #[test]
    fn a_value_cut_short_is_an_error() {
        let keys = keys(&["a"]);
        let sealed = keys.seal("record 1", "Zoë").unwrap();
        assert!((0..sealed.len()).all(|length| keys.open("record 1", &sealed[..length]).is_err()));
    }

    #[test]
    fn a_key_is_64_hexadecimal_digits() {
        assert!(["", "hunter2", &"a".repeat(62), &"g".repeat(64)].iter().all(|text| Keys::parse(text).is_none()));
    }
}
