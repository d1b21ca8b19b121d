//! A set of ports that needs no allocation unless its node is a hub.

use alloc::collections::BTreeSet;
use core::{fmt, iter};

use election_core::Port;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Ports {
    /// Bit i stands for port i.
    low: u64,
    high: BTreeSet<Port>,
}

impl Ports {
    pub fn len(&self) -> usize {
        self.low.count_ones() as usize + self.high.len()
    }

    pub fn contains(&self, port: Port) -> bool {
        bit(port).map_or_else(|| self.high.contains(&port), |bit| self.low & bit != 0)
    }

    pub fn insert(&mut self, port: Port) {
        match bit(port) {
            Some(bit) => self.low |= bit,
            None => _ = self.high.insert(port),
        }
    }

    pub fn remove(&mut self, port: Port) {
        match bit(port) {
            Some(bit) => self.low &= !bit,
            None => _ = self.high.remove(&port),
        }
    }

    /// In ascending order.
    pub fn iter(&self) -> impl Iterator<Item = Port> {
        let rests = iter::successors(Some(self.low), |rest| Some(rest & rest.checked_sub(1)?));
        let low = rests.take_while(|&rest| rest != 0).map(|rest| Port(rest.trailing_zeros()));
        low.chain(self.high.iter().copied())
    }
}

impl Extend<Port> for Ports {
    fn extend<T: IntoIterator<Item = Port>>(&mut self, ports: T) {
        ports.into_iter().for_each(|port| self.insert(port));
    }
}

impl fmt::Debug for Ports {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

fn bit(port: Port) -> Option<u64> {
    1_u64.checked_shl(port.0)
}

#[cfg(test)]
mod tests {
    use alloc::format;

    use super::*;

    #[test]
    fn low_and_high_ports_make_one_set() {
        let mut ports = Ports::default();
        ports.extend([200, 63, 0, 64, 5, 63, 65].map(Port));
        [5, 6, 65].map(Port).into_iter().for_each(|port| ports.remove(port));
        assert_eq!(format!("{ports:?}"), "{port 0, port 63, port 64, port 200}");
        assert!(Port::all(256).filter(|&port| ports.contains(port)).eq(ports.iter()));
        assert_eq!(ports.len(), 4);
    }
}
