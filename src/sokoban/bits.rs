//! A row of bits that can be read and written at any offset.

/// Spare bytes at the end, so that a wide load near the last bit stays in bounds.
const PADDING: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Bits {
    bytes: Vec<u8>,
}

impl Bits {
    pub fn zeros(len: usize) -> Self {
        Self { bytes: vec![0; len / 8 + PADDING] }
    }

    #[inline]
    fn load<const N: usize>(&self, bit: usize) -> [u8; N] {
        let mut bytes = [0; N];
        bytes.copy_from_slice(&self.bytes[bit / 8..bit / 8 + N]);
        bytes
    }

    #[inline]
    pub fn get(&self, bit: usize) -> bool {
        self.bytes[bit / 8] >> (bit % 8) & 1 == 1
    }

    pub fn set(&mut self, bit: usize, value: bool) {
        let byte = &mut self.bytes[bit / 8];
        *byte = *byte & !(1 << (bit % 8)) | u8::from(value) << (bit % 8);
    }

    /// The three bits from `bit` on.
    #[inline]
    pub fn three(&self, bit: usize) -> usize {
        usize::from(u16::from_le_bytes(self.load(bit))) >> (bit % 8) & 7
    }

    /// The 64 bits from `bit` on.
    #[inline]
    pub fn word(&self, bit: usize) -> u64 {
        (u128::from_le_bytes(self.load(bit)) >> (bit % 8)) as u64
    }

    /// Sets the bits from `bit` on that are set in `word`.
    #[inline]
    pub fn include(&mut self, bit: usize, word: u64) {
        let merged = u128::from_le_bytes(self.load(bit)) | u128::from(word) << (bit % 8);
        self.bytes[bit / 8..bit / 8 + 16].copy_from_slice(&merged.to_le_bytes());
    }
}

/// The positions of the set bits, lowest first.
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}
