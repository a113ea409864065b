//! Raw memory under a limit. Dropping it frees everything, so a failed run needs no unwinding.

use std::alloc::{Layout, alloc, dealloc, realloc};

use hashbrown::HashMap;

/// Blocks up to this size come from free lists.
pub(super) const SMALL_BYTES: usize = 4096;
/// Where a free block holds the next one of its size. Its count stays 0, which debug builds check.
pub(super) const LINK: usize = 8;
const POOLED: bool = !cfg!(feature = "unpooled");
const MIN_CHUNK: usize = 16 << 10;
const MAX_CHUNK: usize = 8 << 20;
/// How many freed large blocks wait for reuse: boards are copied and dropped at one size.
const SPARES: usize = 8;
const MAX_SPARE_BYTES: usize = 8 << 20;

/// The memory limit would be passed, or the system has no more to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory;

pub(super) struct Blocks {
    /// What the limit still allows. Call frames are charged here too.
    pub bytes_left: i64,
    /// By size, in steps of 16 bytes.
    pub free: [*mut u8; SMALL_BYTES / 16 + 1],
    next: *mut u8,
    chunk_left: usize,
    chunk_bytes: usize,
    /// Everything taken from the system, with its size.
    owned: HashMap<*mut u8, usize>,
    spares: Vec<(*mut u8, usize)>,
}

impl Blocks {
    pub fn new(limit: usize) -> Self {
        Self {
            bytes_left: limit as i64,
            free: [std::ptr::null_mut(); _],
            next: std::ptr::null_mut(),
            chunk_left: 0,
            chunk_bytes: MIN_CHUNK,
            owned: HashMap::new(),
            spares: Vec::new(),
        }
    }

    pub fn charge(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        if bytes as u64 > self.bytes_left.max(0) as u64 {
            return Err(OutOfMemory);
        }
        self.bytes_left -= bytes as i64;
        Ok(())
    }

    /// `bytes` is a positive multiple of 16.
    #[inline]
    pub fn take(&mut self, bytes: usize) -> Result<*mut u8, OutOfMemory> {
        if !POOLED || bytes > SMALL_BYTES {
            return self.take_large(bytes);
        }
        let block = self.free[bytes / 16];
        if block.is_null() {
            return self.carve(bytes);
        }
        // SAFETY: a block on a free list holds the link to the next in its second word.
        self.free[bytes / 16] = unsafe { *block.add(LINK).cast() };
        Ok(block)
    }

    /// `block` came from `take(bytes)` and is not used again.
    #[inline]
    pub fn give(&mut self, block: *mut u8, bytes: usize) {
        if !POOLED || bytes > SMALL_BYTES {
            return self.give_large(block, bytes);
        }
        // SAFETY: the block is ours again, and has at least 16 bytes.
        unsafe { *block.add(LINK).cast() = self.free[bytes / 16] };
        self.free[bytes / 16] = block;
    }

    /// Enlarges a block that is not small, keeping its contents.
    pub fn enlarge(
        &mut self,
        block: *mut u8,
        old: usize,
        new: usize,
    ) -> Result<*mut u8, OutOfMemory> {
        let layout = system_layout(old)?;
        self.charge(new - old)?;
        // SAFETY: the block came from the system with this layout, and `new` passed the limit.
        let moved = unsafe { realloc(block, layout, new) };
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
    fn carve(&mut self, bytes: usize) -> Result<*mut u8, OutOfMemory> {
        if self.chunk_left < bytes {
            // Near the limit, a chunk must not take what a large collection could still have.
            let affordable = (self.bytes_left.max(0) as usize / 16).next_multiple_of(MIN_CHUNK);
            let chunk_bytes = self.chunk_bytes.min(affordable.max(MIN_CHUNK));
            self.next = self.take_large(chunk_bytes)?;
            self.chunk_left = chunk_bytes;
            self.chunk_bytes = (8 * self.chunk_bytes).min(MAX_CHUNK);
        }
        let block = self.next;
        self.next = block.wrapping_add(bytes);
        self.chunk_left -= bytes;
        Ok(block)
    }

    #[inline(never)]
    fn take_large(&mut self, bytes: usize) -> Result<*mut u8, OutOfMemory> {
        let layout = system_layout(bytes)?;
        self.owned.try_reserve(1).map_err(|_| OutOfMemory)?;
        self.charge(bytes)?;
        if let Some(at) = self.spares.iter().rposition(|spare| spare.1 == bytes) {
            return Ok(self.spares.remove(at).0);
        }
        // SAFETY: the size is not zero.
        let block = unsafe { alloc(layout) };
        if block.is_null() {
            self.bytes_left += bytes as i64;
            return Err(OutOfMemory);
        }
        self.owned.insert(block, bytes);
        prefer_huge_pages(block, bytes);
        Ok(block)
    }

    #[inline(never)]
    fn give_large(&mut self, block: *mut u8, bytes: usize) {
        self.bytes_left += bytes as i64;
        let mut unwanted = (block, bytes);
        if POOLED && bytes <= MAX_SPARE_BYTES {
            self.spares.push(unwanted);
            if self.spares.len() <= SPARES {
                return;
            }
            unwanted = self.spares.remove(0);
        }
        self.owned.remove(&unwanted.0);
        return_to_system(unwanted.0, unwanted.1);
    }
}

impl Drop for Blocks {
    fn drop(&mut self) {
        for (&block, &bytes) in &self.owned {
            return_to_system(block, bytes);
        }
    }
}

fn system_layout(bytes: usize) -> Result<Layout, OutOfMemory> {
    Layout::from_size_align(bytes, 16).map_err(|_| OutOfMemory)
}

fn return_to_system(block: *mut u8, bytes: usize) {
    if let Ok(layout) = system_layout(bytes) {
        // SAFETY: the block came from the system with this layout, and is freed once.
        unsafe { dealloc(block, layout) };
    }
}

/// Walking a large board by columns misses the address cache on every step with small pages.
#[cfg(target_os = "linux")]
fn prefer_huge_pages(block: *mut u8, bytes: usize) {
    const PAGE: usize = 4096;
    if bytes >= 4 << 20 {
        let before = block.addr() % PAGE;
        // SAFETY: these pages are mapped, and the advice changes none of their contents.
        unsafe {
            libc::madvise(block.wrapping_sub(before).cast(), before + bytes, libc::MADV_HUGEPAGE)
        };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages(_: *mut u8, _: usize) {}
