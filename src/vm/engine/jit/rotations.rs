//! `Native::RotateRun` in Cranelift's IR, inline where a short run moves by one place either way.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I64, I64X2};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use sim_ir::native::Native;
use sim_ir::{Inst, Op, Operand, Program, SiteId};

use super::helpers;
use super::translate::Translator;

/// The items that stay in order move as two or four vectors, which overlap if they fill less.
const VECTOR_BYTES: i32 = 16;

/// The slots of an item, if this is a rotation of items that fit a vector.
pub(super) fn inline_stride(inst: &Inst, program: &Program) -> Option<usize> {
    let Op::Native(number, _) = inst.op else { return None };
    let Native::RotateRun(item) = program.natives[number as usize] else { return None };
    Some(program.layouts[item].slots).filter(|slots| (1..=2).contains(slots))
}

impl Translator<'_, '_, '_> {
    pub fn rotate_run(&mut self, inst: &Inst, stride: usize, args: [Value; 4], site: SiteId) {
        let [list, start, end, k] = args;
        let otherwise = self.cold_block();
        let done = self.next_block();
        let item_bytes = 8 * stride as i64;
        let mut first = self.data(list);
        let mut len = end;
        if inst.args[1] != Operand::Const(0) {
            let offset = self.times(start, item_bytes);
            first = self.builder.ins().iadd(first, offset);
            len = self.builder.ins().isub(end, start);
        }
        let from_0 = self.builder.ins().iadd_imm_s(k, 1);
        let other_bits = self.builder.ins().band_imm_s(from_0, !2);
        let is_by_one = self.builder.ins().icmp_imm_s(IntCC::Equal, other_bits, 0);
        self.go_on_if(is_by_one, otherwise);
        let shorter = self.next_block();
        self.rotate_by_one(item_bytes, [first, len, k], 2, [shorter, done]);
        self.switch_to(shorter);
        self.rotate_by_one(item_bytes, [first, len, k], 1, [otherwise, done]);

        self.switch_to(otherwise);
        let site = self.int(site.into());
        let status =
            self.rare_helper(helpers::rotate_run as *const (), &[list, start, end, k, site]);
        self.stop_if_stopped(status);
        self.go_on_in(done);
    }

    /// With so many vectors from each end, if that covers the items and stays among them.
    fn rotate_by_one(
        &mut self,
        item_bytes: i64,
        [first, len, k]: [Value; 3],
        vectors: i32,
        [otherwise, done]: [Block; 2],
    ) {
        let covered = i64::from(vectors * VECTOR_BYTES) / item_bytes;
        let surplus = self.builder.ins().iadd_imm_s(len, -1 - covered);
        let fits = self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThanOrEqual, surplus, covered);
        self.go_on_if(fits, otherwise);

        // Which way the items move is seldom predictable, so both end items are loaded.
        let unaligned = MemFlagsData::new().with_notrap();
        let item_type = if item_bytes == 8 { I64 } else { I64X2 };
        let back_one = -item_bytes as i32;
        let bytes = self.times(len, item_bytes);
        let end = self.builder.ins().iadd(first, bytes);
        let head = self.builder.ins().load(item_type, unaligned, first, 0);
        let tail = self.builder.ins().load(item_type, unaligned, end, back_one);
        let is_back = self.builder.ins().sshr_imm_u(k, 63);
        let offset = self.builder.ins().band_imm_u(is_back, item_bytes);
        let from = self.builder.ins().iadd(first, offset);
        let places = |this: &mut Self, start: Value| {
            let end = this.builder.ins().iadd(start, bytes);
            (0..vectors).flat_map(move |number| {
                [(start, number * VECTOR_BYTES), (end, back_one - (number + 1) * VECTOR_BYTES)]
            })
        };
        let moved: Vec<_> = places(self, from)
            .map(|(base, offset)| self.builder.ins().load(I64X2, unaligned, base, offset))
            .collect();
        // They change places, and the vectors then overwrite the one that is wrong.
        self.builder.ins().store(unaligned, tail, first, 0);
        self.builder.ins().store(unaligned, head, end, back_one);
        let offset = self.builder.ins().bxor_imm_u(offset, item_bytes);
        let to = self.builder.ins().iadd(first, offset);
        for ((base, offset), vector) in places(self, to).zip(moved) {
            self.builder.ins().store(unaligned, vector, base, offset);
        }
        self.builder.ins().jump(done, &[]);
    }
}
