//! Callers that must not be let in. Each test's election goes on afterwards, or names the cause.

use std::sync::Arc;

use election_ring_protocols::{Control, Stages};
use election_runtime::{Config, Credentials};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

use crate::cluster::{Cluster, assert_blames, elected, faults};

type Ring = Stages<u64>;

/// All that arrives until the node hangs up, or the error that ends it.
async fn answer(mut stream: impl AsyncRead + Unpin) -> String {
    let mut bytes = Vec::new();
    let error = stream.read_to_end(&mut bytes).await.err();
    format!("{}{error:?}", String::from_utf8_lossy(&bytes))
}

/// Calls `node` over TLS with these credentials and wire version, and sends `bytes`.
async fn call(node: &Config, with: Option<&Credentials>, version: &str, bytes: &[u8]) -> String {
    let certificate = |pem: &str| CertificateDer::from_pem_slice(pem.as_bytes()).unwrap();
    let mut roots = rustls::RootCertStore::empty();
    roots.add(certificate(&node.credentials.authority)).unwrap();
    #[allow(deprecated)]
    let tls = rustls::ClientConfig::builder().with_root_certificates(roots);
    let mut tls = match with {
        Some(Credentials { certificate: own, key, .. }) => {
            let key = PrivateKeyDer::from_pem_slice(key.as_bytes()).unwrap();
            tls.with_client_auth_cert(vec![certificate(own)], key).unwrap()
        }
        None => tls.with_no_client_auth(),
    };
    tls.alpn_protocols.extend((!version.is_empty()).then(|| version.into()));
    let tcp = TcpStream::connect(node.listen).await.unwrap();
    let name = node.name.clone().try_into().unwrap();
    match TlsConnector::from(Arc::new(tls)).connect(name, tcp).await {
        Ok(mut stream) => {
            let _ = stream.write_all(bytes).await;
            answer(stream).await
        }
        Err(error) => format!("{error:?}"),
    }
}

fn framed(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_be_bytes(), bytes].concat()
}

/// The first frame of `from` on its link to the right.
fn hello(from: &Config) -> Vec<u8> {
    let link = from.neighbours[0].link;
    let hello = (0u8, &from.election, "stages", &from.name, link, 7u64, None::<u64>);
    framed(&postcard::to_stdvec(&hello).unwrap())
}

#[tokio::test]
async fn only_the_expected_neighbour_is_let_in() {
    let cluster = Cluster::new("ring:4");
    let [neighbour, node, _, distant] = &cluster.configs[..] else { unreachable!() };
    let mut nodes = cluster.start::<Ring>([1]);
    let outsider = Credentials::issue(&["node-0".to_owned()]).unwrap().remove(0);
    let (genuine, greeting) = (Some(&neighbour.credentials), hello(neighbour));
    for (credentials, version, bytes, words) in [
        (None, "elect/2", &greeting, "CertificateRequired"),
        (Some(&outsider), "elect/2", &greeting, "AlertReceived"),
        (Some(&distant.credentials), "elect/2", &greeting, ""),
        (Some(&distant.credentials), "elect/2", &hello(distant), "expects no link"),
        (genuine, "elect/1", &greeting, "NoApplicationProtocol"),
        (genuine, "", &greeting, ""),
        (genuine, "elect/2", &u32::MAX.to_be_bytes().to_vec(), ""),
        (genuine, "elect/2", &framed(b"\xff\xff garbage"), ""),
    ] {
        let answer = call(node, credentials, version, bytes).await;
        assert!(answer.contains(words) && !answer.contains(&node.election), "{answer}");
    }
    // Had any been let in, the true node 0 would now count as restarted.
    nodes.extend(cluster.start::<Ring>([0, 2, 3]));
    assert_eq!(elected(nodes).await, 1);
}

/// The control for the test above: the same call, with nothing wrong, is answered.
#[tokio::test]
async fn a_neighbour_that_goes_on_with_a_bad_frame_loses_its_connection() {
    let cluster = Cluster::new("ring:4");
    let (neighbour, node) = (&cluster.configs[0], &cluster.configs[1]);
    let _running = cluster.start::<Ring>([1]);
    let (received_none, received_too_many) = (framed(&[2, 0]), framed(&[2, 99]));
    for bad in [&u32::MAX.to_be_bytes()[..], &framed(&[99]), &received_too_many] {
        let bytes = [&hello(neighbour), &received_none, bad].concat();
        let answer = call(node, Some(&neighbour.credentials), "elect/2", &bytes).await;
        assert!(answer.contains(&node.election), "{answer}");
    }
}

#[tokio::test]
async fn garbage_and_silent_connections_are_dropped_and_keep_nobody_out() {
    let cluster = Cluster::new("ring:3");
    let mut nodes = cluster.start::<Ring>([2]);
    let connect = async || TcpStream::connect(cluster.configs[2].listen).await.unwrap();
    let mut garbage = connect().await;
    let _ = garbage.write_all(&[0x16; 100_000]).await;
    answer(garbage).await;
    // One alone is dropped when its time is up.
    answer(connect().await).await;

    let mut silent = Vec::new();
    for _ in 0..200 {
        silent.push(connect().await);
    }
    // The oldest make room for the rest, which are still open when the neighbours call.
    let newest = silent.pop().unwrap();
    answer(silent.swap_remove(100)).await;
    assert!(newest.try_read(&mut [0]).is_err_and(|it| it.kind() == std::io::ErrorKind::WouldBlock));
    nodes.extend(cluster.start::<Ring>([0, 1]));
    assert_eq!(elected(nodes).await, 1);
}

#[tokio::test]
async fn a_node_of_another_election_or_protocol_is_told_so() {
    let mut stages = [(); 3].map(|()| Cluster::new("ring:2").with_timeout(3));
    stages[0].configs[0].election = "another".to_owned();
    let outsiders = Credentials::issue(&["node-1".to_owned()]).unwrap();
    stages[2].configs[1].credentials = outsiders[0].clone();
    let [election, protocol, certificate] = &stages;
    let mut mixed = protocol.start::<Ring>([0]);
    mixed.extend(protocol.start::<Control<u64>>([1]));
    for (nodes, words) in [
        (election.start_all::<Ring>(), "node-0 has the election \"another\""),
        (mixed, "node-0 has the protocol \"stages\", but node-1 has \"control\""),
        (certificate.start_all::<Ring>(), ""),
    ] {
        for fault in faults(nodes).await {
            assert_blames(&fault, "node-0", words);
            assert_blames(&fault, "node-0", "never came up");
        }
    }
}
