//! Encryption at rest.
//!
//! A stored value is the byte 0 and its text; or a format byte, a key id, a nonce and its XChaCha20-Poly1305
//! ciphertext. Format 2 encrypts under a key of the session's own, made from the server's key and the session's salt,
//! so erasing the salt makes every stray copy of the session unreadable. Format 1 used the server's key itself.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::OnceLock;

use hmac::{Hmac, KeyInit, Mac};
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, MAX_TAG_LEN, Nonce, UnboundKey};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::caller::Caller;
use super::sql::{Cell, StoreError};

const CLEAR: u8 = 0;
const UNSALTED: u8 = 1;
pub(super) const SALTED: u8 = 2;
const KEY_ID_BYTES: usize = 4;
const NONCE_BYTES: usize = 24;
/// The SQLite schema zeroes this many.
const SALT_BYTES: usize = 16;
/// Of a piece's name, and of a caller's hash.
const HASH_BYTES: usize = 16;

type Secret = Zeroizing<[u8; 32]>;

/// The first key seals. The others only open, so that a key can be replaced while its sessions live on.
#[derive(Default)]
pub(crate) struct Keys(Vec<Key>);

struct Key {
    id: Vec<u8>,
    secret: Secret,
}

/// Random bytes that a session is given when it begins.
#[derive(Clone)]
pub(crate) struct Salt(pub(super) Vec<u8>);

impl Salt {
    pub(crate) fn random() -> Result<Self, StoreError> {
        random::<SALT_BYTES>().map(|bytes| Self(bytes.into()))
    }
}

impl fmt::Debug for Salt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl Keys {
    /// Reads keys of 64 hexadecimal digits, with commas between them.
    pub(crate) fn parse(list: &str) -> Option<Self> {
        let key = |digits: &str| {
            let mut secret = Secret::default();
            hex::decode_to_slice(digits.trim(), &mut *secret).ok()?;
            Some(Key { id: Sha256::digest(*secret).into_iter().take(KEY_ID_BYTES).collect(), secret })
        };
        list.trim_start_matches('\u{feff}').split(',').map(key).collect::<Option<_>>().map(Self)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn append(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    /// How every value that these keys seal begins.
    pub(super) fn prefix(&self) -> Vec<u8> {
        self.0.first().map_or(vec![CLEAR], |key| [&[SALTED], key.id.as_slice()].concat())
    }

    /// The id, in hexadecimal, of the key that values with this prefix need, if it is not among these.
    pub(super) fn missing(&self, prefix: &[u8]) -> Option<String> {
        let id = prefix.get(1..=KEY_ID_BYTES)?;
        self.0.iter().all(|key| key.id != id).then(|| hex::encode(id))
    }

    pub(super) fn for_session<'a>(&'a self, id: &'a str, salt: &'a Salt) -> Sealer<'a> {
        Sealer { keys: self, id, salt, derived: OnceLock::new() }
    }

    /// Every hash that a caller may be indexed under: one for each key, and one for a store that has none.
    pub(super) fn caller_hashes(&self, caller: &Caller) -> Result<Vec<Vec<u8>>, StoreError> {
        let distinct: BTreeMap<_, _> = self.0.iter().map(|key| (&key.id, key)).collect();
        distinct.into_values().map(Some).chain([None]).map(|key| caller_hash(key, caller)).collect()
    }
}

/// Seals and opens the values of one session. Moved to another session or column, a value does not open.
pub(super) struct Sealer<'a> {
    keys: &'a Keys,
    id: &'a str,
    salt: &'a Salt,
    /// The id of the first key that was needed, and the session's key under it.
    derived: OnceLock<(&'a [u8], Secret)>,
}

impl<'a> Sealer<'a> {
    pub(super) fn seal(&self, column: &str, value: &[u8]) -> Result<Vec<u8>, StoreError> {
        let prefix = self.keys.prefix();
        let Some(key) = self.keys.0.first() else { return Ok([&prefix, value].concat()) };
        let nonce: [u8; NONCE_BYTES] = rand::random();
        let (cipher, short_nonce) = xchacha(&*self.session_key(key)?, &nonce)?;
        let mut sealed = Vec::with_capacity(prefix.len() + NONCE_BYTES + value.len() + MAX_TAG_LEN);
        [&prefix, &nonce[..], value].iter().for_each(|part| sealed.extend_from_slice(part));
        let text = sealed.split_at_mut(prefix.len() + NONCE_BYTES).1;
        let tag = cipher.seal_in_place_separate_tag(short_nonce, self.place(column), text);
        sealed.extend_from_slice(tag.map_err(|_| not_encrypted())?.as_ref());
        Ok(sealed)
    }

    pub(super) fn open(&self, column: &str, stored: &[u8]) -> Result<Vec<u8>, StoreError> {
        let (&format, rest) = stored.split_first().ok_or_else(damaged)?;
        if format == CLEAR {
            return Ok(rest.to_vec());
        }
        let (id, rest) = rest.split_at_checked(KEY_ID_BYTES).ok_or_else(damaged)?;
        let (nonce, ciphertext) = rest.split_first_chunk::<NONCE_BYTES>().ok_or_else(damaged)?;
        let key = self.keys.0.iter().find(|key| key.id == id).ok_or_else(|| {
            let id = hex::encode(id);
            StoreError::Unreadable(format!("it was encrypted with the key {id}: add that to GATHERFLOW_ENCRYPTION_KEY"))
        })?;
        let secret = match format {
            UNSALTED => key.secret.clone(),
            SALTED => self.session_key(key)?,
            _ => return Err(damaged()),
        };
        let ((cipher, short_nonce), mut value) = (xchacha(&secret, nonce)?, ciphertext.to_vec());
        let length = cipher.open_in_place(short_nonce, self.place(column), &mut value).map_err(|_| damaged())?.len();
        value.truncate(length);
        Ok(value)
    }

    pub(super) fn open_text(&self, column: &str, stored: &[u8]) -> Result<String, StoreError> {
        String::from_utf8(self.open(column, stored)?).map_err(|_| damaged())
    }

    /// The columns `caller` and `caller_hash`. A server keeps the key that sealed the first, so it can make the second again.
    pub(super) fn caller_cells(&self, caller: Option<&Caller>) -> Result<[Cell; 2], StoreError> {
        let sealed = caller.map(|caller| self.seal("caller", caller.as_str().as_bytes())).transpose()?;
        let hash = caller.map(|caller| caller_hash(self.keys.0.first(), caller)).transpose()?;
        Ok([sealed, hash].map(Cell::Bytes))
    }

    /// None also if it cannot be opened, so that one damaged row does not fail a whole list.
    pub(super) fn open_caller(&self, stored: Option<Vec<u8>>) -> Option<Caller> {
        self.open_text("caller", &stored?).ok().map(Caller::from_stored)
    }

    /// The same for equal pieces of this session. It is keyed, so that it cannot be used to test a guess at the piece.
    pub(super) fn piece_name(&self, piece: &[u8]) -> Result<String, StoreError> {
        let secret = self.keys.0.first().map_or(&[0; 32], |key| &key.secret);
        let name = hmac(secret, &[b"piece", &self.salt.0, piece])?;
        Ok(hex::encode(name.split_at(HASH_BYTES).0))
    }

    fn session_key(&self, key: &'a Key) -> Result<Secret, StoreError> {
        if let Some((_, secret)) = self.derived.get().filter(|(id, _)| *id == key.id) {
            return Ok(secret.clone());
        }
        let secret = hmac(&key.secret, &[b"session", &self.salt.0])?;
        self.derived.get_or_init(|| (&key.id, secret.clone()));
        Ok(secret)
    }

    fn place(&self, column: &str) -> Aad<String> {
        Aad::from([column, self.id].join(" "))
    }
}

/// XChaCha20-Poly1305 is ChaCha20-Poly1305 under a key made from the nonce's first 16 bytes, with its last 8 as the nonce.
/// ring has only the second, in assembly, which is fast whatever this crate is optimised for.
fn xchacha(secret: &[u8; 32], nonce: &[u8; NONCE_BYTES]) -> Result<(LessSafeKey, Nonce), StoreError> {
    let (first, last) = nonce.split_first_chunk::<16>().ok_or_else(not_encrypted)?;
    let subkey = Secret::new(chacha20::hchacha::<chacha20::R20>(secret.into(), first.into()).into());
    let key = UnboundKey::new(&CHACHA20_POLY1305, &*subkey).map_err(|_| not_encrypted())?;
    let mut short_nonce = [0; 12];
    short_nonce.split_at_mut(4).1.copy_from_slice(last);
    Ok((LessSafeKey::new(key), Nonce::assume_unique_for_key(short_nonce)))
}

fn caller_hash(key: Option<&Key>, caller: &Caller) -> Result<Vec<u8>, StoreError> {
    let hash = hmac(key.map_or(&[0; 32], |key| &key.secret), &[b"caller", caller.ending().as_bytes()])?;
    Ok(hash.split_at(HASH_BYTES).0.to_vec())
}

fn hmac(secret: &[u8; 32], parts: &[&[u8]]) -> Result<Secret, StoreError> {
    let mac = Hmac::<Sha256>::new_from_slice(secret).map_err(|_| not_encrypted())?;
    Ok(Zeroizing::new(parts.iter().fold(mac, Mac::chain_update).finalize().into_bytes().into()))
}

pub(super) fn random<const LENGTH: usize>() -> Result<[u8; LENGTH], StoreError> {
    let mut bytes = [0; LENGTH];
    getrandom::fill(&mut bytes).map_err(|error| StoreError::Unavailable(format!("no random numbers: {error}")))?;
    Ok(bytes)
}

fn not_encrypted() -> StoreError {
    StoreError::Unavailable("a value could not be encrypted".to_owned())
}

pub(super) fn damaged() -> StoreError {
    StoreError::Unreadable("its stored bytes are damaged, or belong to another session".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(digits: &[&str]) -> Keys {
        Keys::parse(&digits.iter().map(|digit| digit.repeat(64)).collect::<Vec<_>>().join(", ")).unwrap()
    }

    fn seal(keys: &Keys) -> Vec<u8> {
        keys.for_session("1", &Salt(vec![7; SALT_BYTES])).seal("record", "Zoë".as_bytes()).unwrap()
    }

    fn open(keys: &Keys, sealed: &[u8]) -> Result<String, StoreError> {
        keys.for_session("1", &Salt(vec![7; SALT_BYTES])).open_text("record", sealed)
    }

    #[test]
    fn a_sealed_value_opens_only_in_its_own_place_and_with_its_salt() {
        let keys = keys(&["a"]);
        let sealed = seal(&keys);
        assert_eq!(open(&keys, &sealed).unwrap(), "Zoë");
        assert_ne!(sealed, seal(&keys));
        for (id, salt, column) in [("2", 7, "record"), ("1", 0, "record"), ("1", 7, "entry")] {
            assert!(keys.for_session(id, &Salt(vec![salt; SALT_BYTES])).open(column, &sealed).is_err());
        }
    }

    /// These were made by libsodium's `crypto_aead_xchacha20poly1305_ietf_encrypt`, with the nonce 0, 1, 2 and so on.
    #[test]
    fn what_another_implementation_sealed_opens_in_both_formats() {
        let id_and_nonce = "e0e77a50000102030405060708090a0b0c0d0e0f1011121314151617";
        for (format, ciphertext) in
            [("01", "3a4ad49b7e455decfccd886a3b43d989a37b03fa"), ("02", "79b7699cea07e76e70a42822b002a260f33870b9")]
        {
            let sealed = hex::decode([format, id_and_nonce, ciphertext].concat()).unwrap();
            assert_eq!(open(&keys(&["a"]), &sealed).unwrap(), "Zoë");
        }
    }

    #[test]
    fn an_older_key_opens_and_a_missing_one_is_named() {
        let sealed = seal(&keys(&["a"]));
        assert_eq!(open(&keys(&["B", "A"]), &sealed).unwrap(), "Zoë");
        let error = open(&keys(&["b"]), &sealed).unwrap_err();
        assert!(error.to_string().contains("GATHERFLOW_ENCRYPTION_KEY"), "{error}");
    }

    #[test]
    fn a_value_cut_short_is_an_error() {
        let keys = keys(&["a"]);
        let sealed = seal(&keys);
        assert!((0..sealed.len()).all(|length| open(&keys, &sealed[..length]).is_err()));
    }

    #[test]
    fn a_key_is_64_hexadecimal_digits() {
        assert!(["", "hunter2", &"a".repeat(62), &"g".repeat(64)].iter().all(|text| Keys::parse(text).is_none()));
        assert!(Keys::parse(&format!("\u{feff}{}\r\n", "a".repeat(64))).is_some());
    }
}
