//! Joins free small blocks that are neighbours, so that they can serve any size.
//!
//! Blocks have no boundary tags, which would slow down every allocation. Instead the free lists
//! are marked in a bitmap of each chunk, and built anew from its runs. With a bit for 16 bytes:
//!
//! ```text
//! 32 free, 48 free, 32 in use, 32 free    11 111 00 11    80 free, 32 free
//! ```

use fixedbitset::FixedBitSet;

use super::blocks::{Blocks, LINK, Region};

const GRAIN: usize = 16;

impl Blocks {
    /// Also gives back each chunk that is wholly free.
    #[cold]
    pub fn coalesce(&mut self) {
        self.carved_bytes = 0;
        let mut chunks = std::mem::take(&mut self.chunks);
        chunks.sort_unstable_by_key(|chunk| chunk.start);
        let bitmaps = self.take_free_memory(&chunks);
        for (chunk, is_free) in chunks.into_iter().zip(bitmaps) {
            if is_free.is_full() {
                // SAFETY: the chunk came from `take_large`, and no block of it is in use.
                unsafe { self.give_large(chunk.start, chunk.bytes) };
                continue;
            }
            self.chunks.push(chunk);
            let mut free = is_free.ones().peekable();
            while let Some(first) = free.next() {
                let mut end = first + 1;
                while free.next_if_eq(&end).is_some() {
                    end += 1;
                }
                let start = chunk.start.wrapping_add(first * GRAIN);
                // SAFETY: the run lies in the chunk, is not in use, and is on no free list.
                unsafe { self.recycle(Region { start, bytes: (end - first) * GRAIN }) };
            }
        }
    }

    /// Empties the free lists into a bitmap for each chunk. These are in order of address.
    fn take_free_memory(&mut self, chunks: &[Region]) -> Vec<FixedBitSet> {
        let mut bitmaps: Vec<_> =
            chunks.iter().map(|chunk| FixedBitSet::with_capacity(chunk.bytes / GRAIN)).collect();
        let mut mark = |region: Region| {
            let number = chunks.partition_point(|chunk| chunk.start <= region.start) - 1;
            let first = (region.start.addr() - chunks[number].start.addr()) / GRAIN;
            bitmaps[number].insert_range(first..first + region.bytes / GRAIN);
        };
        let current = Some(std::mem::take(&mut self.current)).filter(|region| region.bytes > 0);
        self.holes.drain(..).chain(current).for_each(&mut mark);
        for (grains, list) in self.free.iter_mut().enumerate() {
            while !list.is_null() {
                mark(Region { start: *list, bytes: grains * GRAIN });
                // SAFETY: a block on a free list holds the link to the next one.
                *list = unsafe { *list.add(LINK).cast() };
            }
        }
        bitmaps
    }
}

#[cfg(all(test, not(feature = "unpooled")))]
mod tests {
    use super::*;

    #[test]
    fn blocks_in_use_never_overlap_and_all_memory_comes_back() {
        const LIMIT: usize = 1 << 20;
        let mut random = fastrand::Rng::with_seed(1);
        let mut blocks = Blocks::new(LIMIT);
        let mut in_use: Vec<(Region, u8)> = Vec::new();
        for round in 0..40_000 {
            // The sizes drift, so that old blocks are of no use as they are.
            let bytes = GRAIN * (1 + round / 200 + random.usize(0..3));
            // SAFETY: each block is written within its size, and given back once.
            unsafe {
                let region = Region { start: blocks.take(bytes).unwrap(), bytes };
                region.start.write_bytes(round as u8, bytes);
                in_use.push((region, round as u8));
                while in_use.len() > if round == 39_999 { 0 } else { 150 } {
                    let (region, byte) = in_use.swap_remove(random.usize(0..in_use.len()));
                    assert!(
                        std::slice::from_raw_parts(region.start, region.bytes)
                            == vec![byte; region.bytes]
                    );
                    blocks.give(region.start, region.bytes);
                }
            }
        }
        assert_eq!(blocks.charge(LIMIT), Ok(()));
    }
}
