//! `Native::RotateRun` in Cranelift's IR, inline where a short run moves by one place either way.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I64, I64X2};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use sim_ir::Binary;

use super::helpers;
use super::translate::Translator;

/// The items that stay in order move as four vectors, which overlap if they fill less.
const VECTOR_BYTES: i64 = 16;
pub(super) const MAX_STRIDE: usize = 2;

impl Translator<'_, '_, '_> {
    pub fn rotate_run(&mut self, stride: usize, args: [Value; 4]) {
        let otherwise = self.cold_block();
        let done = self.next_block();
        self.rotate_by_one(stride as i64, args, otherwise);
        self.builder.ins().jump(done, &[]);
        self.switch_to(otherwise);
        self.rare_helper(helpers::rotate_run as *const (), &args);
        self.go_on_in(done);
    }

    fn rotate_by_one(&mut self, stride: i64, [list, start, end, k]: [Value; 4], otherwise: Block) {
        let item_bytes = self.int(8 * stride);
        let len = self.builder.ins().isub(end, start);
        let bytes = self.binary(Binary::Multiply, len, item_bytes, Some(8 * stride));
        // Where the last vector starts.
        let last = self.builder.ins().iadd_imm_s(bytes, -8 * stride - VECTOR_BYTES);
        let fits =
            self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThanOrEqual, last, 3 * VECTOR_BYTES);
        self.go_on_if(fits, otherwise);
        let from_0 = self.builder.ins().iadd_imm_s(k, 1);
        let other_bits = self.builder.ins().band_imm_s(from_0, !2);
        let is_by_one = self.builder.ins().icmp_imm_s(IntCC::Equal, other_bits, 0);
        self.go_on_if(is_by_one, otherwise);

        let data = self.data(list);
        let offset = self.binary(Binary::Multiply, start, item_bytes, Some(8 * stride));
        let first = self.builder.ins().iadd(data, offset);
        // Which way the items move is seldom predictable, so both end items are loaded.
        let unaligned = MemFlagsData::new().with_notrap();
        let item_type = if stride == 1 { I64 } else { I64X2 };
        let near_end = self.builder.ins().iadd(first, last);
        let head = self.builder.ins().load(item_type, unaligned, first, 0);
        let tail = self.builder.ins().load(item_type, unaligned, near_end, VECTOR_BYTES as i32);
        let back = self.builder.ins().sshr_imm_u(k, 63);
        let offset = self.builder.ins().band_imm_u(back, 8 * stride);
        let from = self.builder.ins().iadd(first, offset);
        let most = self.int(VECTOR_BYTES);
        let second = self.builder.ins().umin(last, most);
        let offsets = [self.int(0), second, self.builder.ins().isub(last, second), last];
        let vectors = offsets.map(|offset| {
            let address = self.builder.ins().iadd(from, offset);
            self.builder.ins().load(I64X2, unaligned, address, 0)
        });
        // They change places, and the vectors then overwrite the one that is wrong.
        self.builder.ins().store(unaligned, tail, first, 0);
        self.builder.ins().store(unaligned, head, near_end, VECTOR_BYTES as i32);
        let offset = self.binary(Binary::Multiply, k, item_bytes, Some(8 * stride));
        let to = self.builder.ins().iadd(from, offset);
        for (offset, vector) in offsets.into_iter().zip(vectors) {
            let address = self.builder.ins().iadd(to, offset);
            self.builder.ins().store(unaligned, vector, address, 0);
        }
    }
}
