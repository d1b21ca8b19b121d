//! Certificates, and mutual TLS with them.

use std::sync::Arc;
use std::{fmt, io};

use rcgen::ExtendedKeyUsagePurpose::{ClientAuth, ServerAuth};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::client::{Resumption, verify_server_name};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::{ParsedCertificate, WebPkiClientVerifier};
use rustls::{ClientConfig, RootCertStore, ServerConfig, version::TLS13};
use serde::{Deserialize, Serialize};
use tokio::net::TcpStream;
use tokio_rustls::{TlsAcceptor, TlsConnector, TlsStream};

use crate::Error;
use crate::wire::VERSION;

/// A node's certificate and key, and the authority that it trusts, each as PEM text.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Credentials {
    /// The certificate that signs every node's.
    pub authority: String,
    /// This node's certificate, valid for its name as a client and as a server, and then any
    /// intermediate ones.
    pub certificate: String,
    /// This node's private key.
    pub key: String,
}

impl fmt::Debug for Credentials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Credentials").finish_non_exhaustive()
    }
}

impl Credentials {
    /// Credentials for each of these `names`, from a new authority. Its own key is then thrown away,
    /// so nobody can add a node.
    pub fn issue(names: &[String]) -> Result<Vec<Self>, Error> {
        // Of the curves that ring has, P-256 gives the quickest handshakes.
        let new_key = || KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256);
        let issue = || {
            let mut about = CertificateParams::default();
            about.distinguished_name.push(DnType::CommonName, "election authority");
            about.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
            let authority = CertifiedIssuer::self_signed(about, new_key()?)?;
            let certify = |name: &String| {
                let mut about = CertificateParams::new([name.clone()])?;
                about.distinguished_name.push(DnType::CommonName, name);
                about.extended_key_usages = vec![ClientAuth, ServerAuth];
                let key = new_key()?;
                let certificate = about.signed_by(&key, &authority)?.pem();
                Ok(Self { authority: authority.pem(), certificate, key: key.serialize_pem() })
            };
            names.iter().map(certify).collect::<Result<_, rcgen::Error>>()
        };
        issue().map_err(|error| Error::Config(format!("cannot issue certificates: {error}")))
    }

    /// Sets up TLS, if these credentials hold together and are for `name`.
    pub(crate) fn tls(&self, name: &str) -> Result<Tls, Error> {
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange; links carry no lasting secret"
        )]
        let mut provider = rustls::crypto::ring::default_provider();
        // By default every handshake also computes a P-384 key, which is slow. X25519 is as strong as
        // the certificates that `issue` makes.
        provider.kx_groups.retain(|group| group.name() == rustls::NamedGroup::X25519);
        let provider = Arc::new(provider);
        let mut roots = RootCertStore::empty();
        for authority in certificates(&self.authority).map_err(bad("authority"))? {
            roots.add(authority).map_err(bad("authority"))?;
        }
        let verifier =
            WebPkiClientVerifier::builder_with_provider(roots.clone().into(), provider.clone());
        let verifier = verifier.build().map_err(bad("authority"))?;

        let chain = certificates(&self.certificate).map_err(bad("certificate"))?;
        let (own, rest) = chain.split_first().ok_or("there is none").map_err(bad("certificate"))?;
        verifier.verify_client_cert(own, rest, UnixTime::now()).map_err(bad("certificate"))?;
        certifies(own, name).map_err(bad("certificate"))?;
        // The parser's own error can quote a line of the key.
        let key = PrivateKeyDer::from_pem_slice(self.key.as_bytes());
        let key = key.map_err(|_| "it is not a private key in PEM form").map_err(bad("key"))?;

        let mut client = ClientConfig::builder_with_provider(provider.clone())
            .with_protocol_versions(&[&TLS13])
            .expect("ring has TLS 1.3")
            .with_root_certificates(roots)
            .with_client_auth_cert(chain.clone(), key.clone_key())
            .map_err(bad("key"))?;
        (client.alpn_protocols, client.resumption) = (vec![VERSION.into()], Resumption::disabled());
        let mut server = ServerConfig::builder_with_provider(provider)
            .with_protocol_versions(&[&TLS13])
            .expect("ring has TLS 1.3")
            .with_client_cert_verifier(verifier)
            .with_single_cert(chain, key)
            .map_err(bad("key"))?;
        (server.alpn_protocols, server.send_tls13_tickets) = (vec![VERSION.into()], 0);
        Ok(Tls { client: Arc::new(client).into(), server: Arc::new(server).into() })
    }
}

fn bad<E: fmt::Display>(part: &str) -> impl Fn(E) -> Error {
    move |error| Error::Config(format!("the TLS {part} cannot be used: {error}"))
}

fn certificates(pem: &str) -> Result<Vec<CertificateDer<'static>>, impl fmt::Display> {
    CertificateDer::pem_slice_iter(pem.as_bytes()).collect::<Result<_, _>>()
}

pub(crate) fn server_name(name: &str) -> io::Result<ServerName<'static>> {
    (name.to_owned().try_into())
        .map_err(|_| io::Error::other(format!("{name:?} is not a DNS name, as a node's must be")))
}

/// Whether `certificate` is for `name`. Who signed it is for the handshake to check.
pub(crate) fn certifies(certificate: &CertificateDer<'_>, name: &str) -> io::Result<()> {
    let certificate = ParsedCertificate::try_from(certificate).map_err(io::Error::other)?;
    verify_server_name(&certificate, &server_name(name)?).map_err(io::Error::other)
}

/// Both sides of mutual TLS.
#[derive(Clone)]
pub(crate) struct Tls {
    client: TlsConnector,
    server: TlsAcceptor,
}

impl Tls {
    /// Secures a connection that we made, if it reached the node with this `name`.
    pub(crate) async fn call(
        &self,
        tcp: TcpStream,
        name: &str,
    ) -> io::Result<TlsStream<TcpStream>> {
        Ok(self.client.connect(server_name(name)?, tcp).await?.into())
    }

    /// Secures a connection that came in, if any node of the election made it.
    pub(crate) async fn answer(&self, tcp: TcpStream) -> io::Result<TlsStream<TcpStream>> {
        Ok(self.server.accept(tcp).await?.into())
    }
}
