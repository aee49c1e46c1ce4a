//! TLS to PostgreSQL, under the system's roots or a CA of the operator's.

use std::fmt::Display;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::verify_server_cert_signed_by_trust_anchor;
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use rustls_platform_verifier::BuilderVerifierExt;

use crate::store::sql::StoreError;

/// Each file is PEM.
#[derive(Debug, Default, PartialEq)]
pub(super) struct TlsSettings {
    /// The only CAs to trust. Without it, the system's.
    pub(super) root_file: Option<String>,
    /// Any certificate from those CAs will do, as with libpq's `verify-ca`.
    pub(super) takes_any_host_name: bool,
    pub(super) certificate_file: Option<String>,
    pub(super) key_file: Option<String>,
}

impl TlsSettings {
    pub(super) fn client_config(&self) -> Result<ClientConfig, StoreError> {
        let builder = crate::tls::builder().map_err(unusable("TLS"))?;
        let builder = match self.root_file.as_deref().map(read_roots).transpose()? {
            None => builder.with_platform_verifier().map_err(unusable("the system's root certificates"))?,
            Some(roots) if self.takes_any_host_name => {
                let algorithms = builder.crypto_provider().signature_verification_algorithms;
                builder.dangerous().with_custom_certificate_verifier(Arc::new(ChainVerifier { roots, algorithms }))
            }
            Some(roots) => builder.with_root_certificates(roots),
        };
        match (&self.certificate_file, &self.key_file) {
            (None, None) => Ok(builder.with_no_client_auth()),
            (Some(certificate), Some(key)) => {
                let key = PrivateKeyDer::from_pem_file(key).map_err(unusable(key))?;
                builder.with_client_auth_cert(read_certificates(certificate)?, key).map_err(unusable(certificate))
            }
            _ => Err(StoreError::Unreadable("`sslcert` and `sslkey` must be given together".to_owned())),
        }
    }
}

fn read_roots(file: &str) -> Result<RootCertStore, StoreError> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(read_certificates(file)?);
    if roots.is_empty() { Err(unusable(file)("it holds no PEM certificate")) } else { Ok(roots) }
}

fn read_certificates(file: &str) -> Result<Vec<CertificateDer<'static>>, StoreError> {
    CertificateDer::pem_file_iter(file).and_then(Iterator::collect).map_err(unusable(file))
}

fn unusable<Cause: Display>(what: &str) -> impl Fn(Cause) -> StoreError {
    move |cause| StoreError::Unreadable(format!("cannot use {what}: {cause}"))
}

/// Checks that a certificate comes from one of `roots`, whatever host it names.
#[derive(Debug)]
struct ChainVerifier {
    roots: RootCertStore,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for ChainVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let certificate = ParsedCertificate::try_from(certificate)?;
        verify_server_cert_signed_by_trust_anchor(&certificate, &self.roots, intermediates, now, self.algorithms.all)?;
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
