//! Sums, extremes and counts of many numbers, written so that rustc vectorises them.

use sim_ir::layout::Slot;
use sim_ir::native::Reduction;

pub(crate) fn reduce(
    reduction: Reduction,
    items: &[impl Copy + Into<Slot>],
    wanted: Slot,
) -> Option<Slot> {
    // The x86-64 that every binary may assume cannot compare 64-bit lanes.
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(
            reduction: Reduction,
            items: &[impl Copy + Into<Slot>],
            wanted: Slot,
        ) -> Option<Slot> {
            portable(reduction, items, wanted)
        }
        #[allow(unsafe_code)]
        // SAFETY: the processor has the feature.
        return unsafe { with_avx2(reduction, items, wanted) };
    }
    portable(reduction, items, wanted)
}

#[inline(always)]
fn portable(reduction: Reduction, items: &[impl Copy + Into<Slot>], wanted: Slot) -> Option<Slot> {
    let items = items.iter().map(|&item| item.into());
    match reduction {
        Reduction::Sum => {
            // Fewer than 2^31 items of 32 bits cannot overflow in any order.
            let (sum, high_bits) = items.fold((0_i64, 0), |(sum, bits), item| {
                (sum.wrapping_add(item), bits | item.wrapping_add(1 << 31) as u64 >> 32)
            });
            (high_bits == 0).then_some(sum)
        }
        Reduction::Min => Some(items.fold(Slot::MAX, |least, item| least.min(item))),
        Reduction::Max => Some(items.fold(Slot::MIN, |most, item| most.max(item))),
        Reduction::Count => Some(items.map(|item| Slot::from(item == wanted)).sum()),
    }
}
