//! Raw memory under a limit. Dropping it frees everything, so a failed run needs no unwinding.

use std::alloc::{Layout, alloc, dealloc, realloc};

use hashbrown::HashMap;

/// Blocks up to this size come from free lists.
pub(super) const SMALL_BYTES: usize = 4096;
/// Where a free block holds the next one of its size. Its count stays 0, which debug builds check.
pub(super) const LINK: usize = 8;
pub(super) const POOLED: bool = !cfg!(feature = "unpooled");
const MIN_CHUNK: usize = 16 << 10;
const MAX_CHUNK: usize = 8 << 20;
/// A pool that is smaller wastes too little to be worth coalescing before it grows.
const MIN_COALESCED_POOL: usize = 8 << 20;
/// How many freed large blocks wait for reuse: boards are copied and dropped at one size.
const SPARES: usize = 8;
const MAX_SPARE_BYTES: usize = 8 << 20;

/// The memory limit would be passed, or the system has no more to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory;

#[derive(Clone, Copy, Default)]
pub(super) struct Region {
    pub start: *mut u8,
    pub bytes: usize,
}

pub(super) struct Blocks {
    /// What the limit still allows. Call frames are charged here too.
    pub bytes_left: i64,
    /// By size, in steps of 16 bytes.
    pub free: [*mut u8; SMALL_BYTES / 16 + 1],
    /// What new small blocks are cut from.
    pub current: Region,
    /// Free regions that are larger than any small block.
    pub holes: Vec<Region>,
    /// All the memory that small blocks lie in.
    pub chunks: Vec<Region>,
    /// How much has become `current` since free blocks were last coalesced.
    pub carved_bytes: usize,
    next_chunk_bytes: usize,
    /// Everything taken from the system, with its size.
    owned: HashMap<*mut u8, usize>,
    spares: Vec<Region>,
}

impl Blocks {
    pub fn new(limit: usize) -> Self {
        Self {
            bytes_left: limit as i64,
            free: [std::ptr::null_mut(); _],
            current: Region::default(),
            holes: Vec::new(),
            chunks: Vec::new(),
            carved_bytes: 0,
            next_chunk_bytes: MIN_CHUNK,
            owned: HashMap::new(),
            spares: Vec::new(),
        }
    }

    #[inline]
    pub fn charge(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        self.afford(bytes)?;
        self.bytes_left -= bytes as i64;
        Ok(())
    }

    /// Whether the limit allows this much more, if need be once free chunks are given back.
    #[inline]
    pub fn afford(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        let allows = |left: i64| bytes as u64 <= left.max(0) as u64;
        if !allows(self.bytes_left) {
            self.coalesce();
        }
        if allows(self.bytes_left) { Ok(()) } else { Err(OutOfMemory) }
    }

    /// `bytes` is a positive multiple of 16.
    #[inline]
    pub unsafe fn take(&mut self, bytes: usize) -> Result<*mut u8, OutOfMemory> {
        if !POOLED || bytes > SMALL_BYTES {
            return self.take_large(bytes);
        }
        let block = self.free[bytes / 16];
        if block.is_null() {
            return self.carve(bytes);
        }
        self.free[bytes / 16] = *block.add(LINK).cast();
        Ok(block)
    }

    /// `block` came from `take(bytes)` and is not used again.
    #[inline]
    pub unsafe fn give(&mut self, block: *mut u8, bytes: usize) {
        if !POOLED || bytes > SMALL_BYTES {
            return self.give_large(block, bytes);
        }
        *block.add(LINK).cast() = self.free[bytes / 16];
        self.free[bytes / 16] = block;
    }

    /// Enlarges a block that is not small, keeping its contents.
    pub unsafe fn enlarge(
        &mut self,
        block: *mut u8,
        old: usize,
        new: usize,
    ) -> Result<*mut u8, OutOfMemory> {
        let layout = system_layout(old)?;
        self.charge(new - old)?;
        let moved = realloc(block, layout, new);
        if moved.is_null() {
            self.bytes_left += (new - old) as i64;
            return Err(OutOfMemory);
        }
        self.owned.remove(&block);
        self.owned.insert(moved, new);
        prefer_huge_pages(moved, new);
        Ok(moved)
    }

    #[cold]
    unsafe fn carve(&mut self, bytes: usize) -> Result<*mut u8, OutOfMemory> {
        if self.current.bytes < bytes {
            let rest = std::mem::take(&mut self.current);
            self.recycle(rest);
            self.current = self.next_region(bytes)?;
            self.carved_bytes += self.current.bytes;
        }
        let block = self.current.start;
        self.current = Region { start: block.add(bytes), bytes: self.current.bytes - bytes };
        Ok(block)
    }

    /// Free memory for small blocks, of at least this size.
    unsafe fn next_region(&mut self, bytes: usize) -> Result<Region, OutOfMemory> {
        if let Some(region) = self.free_region(bytes) {
            return Ok(region);
        }
        // Coalescing takes time in proportion to the pool, so it waits for a share of that.
        let pooled: usize = self.chunks.iter().map(|chunk| chunk.bytes).sum();
        let is_due = pooled >= MIN_COALESCED_POOL && self.carved_bytes >= pooled / 4;
        if is_due || self.bytes_left < MIN_CHUNK as i64 {
            self.coalesce();
            if let Some(region) = self.free_region(bytes) {
                return Ok(region);
            }
        }
        // Near the limit, a chunk must not take what a large collection could still have.
        let affordable = (self.bytes_left.max(0) as usize / 16).next_multiple_of(MIN_CHUNK);
        let bytes = self.next_chunk_bytes.min(affordable.max(MIN_CHUNK));
        let chunk = Region { start: self.take_large(bytes)?, bytes };
        self.chunks.push(chunk);
        self.next_chunk_bytes = (8 * self.next_chunk_bytes).min(MAX_CHUNK);
        Ok(chunk)
    }

    /// A hole, or else the largest free block if that is large enough.
    unsafe fn free_region(&mut self, least: usize) -> Option<Region> {
        self.holes.pop().or_else(|| {
            let bytes = 16 * self.free.iter().rposition(|block| !block.is_null())?;
            (bytes >= least).then(|| self.take(bytes).ok().map(|start| Region { start, bytes }))?
        })
    }

    /// Makes a part of a chunk that is not in use available again.
    pub unsafe fn recycle(&mut self, region: Region) {
        match region.bytes {
            0 => {}
            1..=SMALL_BYTES => self.give(region.start, region.bytes),
            _ => self.holes.push(region),
        }
    }

    #[inline(never)]
    unsafe fn take_large(&mut self, bytes: usize) -> Result<*mut u8, OutOfMemory> {
        let layout = system_layout(bytes)?;
        self.owned.try_reserve(1).map_err(|_| OutOfMemory)?;
        self.charge(bytes)?;
        if let Some(at) = self.spares.iter().rposition(|spare| spare.bytes == bytes) {
            return Ok(self.spares.remove(at).start);
        }
        let block = alloc(layout);
        if block.is_null() {
            self.bytes_left += bytes as i64;
            return Err(OutOfMemory);
        }
        self.owned.insert(block, bytes);
        prefer_huge_pages(block, bytes);
        Ok(block)
    }

    #[inline(never)]
    pub unsafe fn give_large(&mut self, block: *mut u8, bytes: usize) {
        self.bytes_left += bytes as i64;
        let mut unwanted = Region { start: block, bytes };
        if POOLED && bytes <= MAX_SPARE_BYTES {
            self.spares.push(unwanted);
            if self.spares.len() <= SPARES {
                return;
            }
            unwanted = self.spares.remove(0);
        }
        self.owned.remove(&unwanted.start);
        return_to_system(unwanted.start, unwanted.bytes);
    }
}

impl Drop for Blocks {
    fn drop(&mut self) {
        for (&block, &bytes) in &self.owned {
            // SAFETY: the block came from the system with this size, and is freed once.
            unsafe { return_to_system(block, bytes) };
        }
    }
}

fn system_layout(bytes: usize) -> Result<Layout, OutOfMemory> {
    Layout::from_size_align(bytes, 16).map_err(|_| OutOfMemory)
}

unsafe fn return_to_system(block: *mut u8, bytes: usize) {
    if let Ok(layout) = system_layout(bytes) {
        dealloc(block, layout);
    }
}

/// Walking a large board by columns misses the address cache on every step with small pages.
#[cfg(target_os = "linux")]
pub(super) fn prefer_huge_pages(block: *mut u8, bytes: usize) {
    const PAGE: usize = 4096;
    if bytes >= 4 << 20 {
        let before = block.addr() % PAGE;
        // SAFETY: the advice changes no contents, wherever it points.
        unsafe {
            libc::madvise(block.wrapping_sub(before).cast(), before + bytes, libc::MADV_HUGEPAGE)
        };
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn prefer_huge_pages(_: *mut u8, _: usize) {}
