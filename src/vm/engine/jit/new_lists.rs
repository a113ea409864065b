//! New lists in Cranelift's IR: `Heap::new_unfilled` inline, for when a free block is waiting.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};
use sim_ir::layout::LayoutId;
use sim_ir::{Binary, SiteId};

use super::helpers;
use super::memory::TRUSTED;
use super::translate::Translator;
use crate::heap::{HEADER_BYTES, Heap, Object};

impl Translator<'_, '_, '_> {
    pub fn new_list(&mut self, item: LayoutId, room: Value, len: Value, site: SiteId) -> Value {
        let slots = self.run.program.layouts[item].slots;
        let (slow, done) = (self.cold_block(), self.next_block());
        let list = self.builder.append_block_param(done, I64);
        let go_on_if = |this: &mut Self, condition| {
            let next = this.next_block();
            this.builder.ins().brif(condition, next, &[], slow, &[]);
            this.builder.switch_to_block(next);
        };

        let most = (Heap::MAX_INLINE_SLOTS / slots.max(1)) as i64;
        let is_small = self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThanOrEqual, room, most);
        go_on_if(self, is_small);
        // Blocks grow by two slots from one free list to the next, and so does a tag by 8.
        let stride = self.int(slots as i64);
        let wanted = self.binary(Binary::Multiply, room, stride, Some(slots as i64));
        let wanted = self.builder.ins().iadd_imm_s(wanted, 1);
        let pairs = self.builder.ins().ushr_imm_u(wanted, 1);
        let (heap, step) = (self.run_field(helpers::HEAP), self.builder.ins().ishl_imm_u(pairs, 3));
        let free_list = self.builder.ins().iadd(heap, step);
        let block = self.builder.ins().load(I64, TRUSTED, free_list, Heap::FREE_HEADERS);
        go_on_if(self, block);

        let next_block = self.builder.ins().load(I64, TRUSTED, block, Heap::NEXT_FREE);
        self.builder.ins().store(TRUSTED, next_block, free_list, Heap::FREE_HEADERS);
        let live = self.builder.ins().load(I64, TRUSTED, heap, Heap::LIVE);
        let live = self.builder.ins().iadd_imm_s(live, 1);
        self.builder.ins().store(TRUSTED, live, heap, Heap::LIVE);
        let data = self.builder.ins().iadd_imm_s(block, HEADER_BYTES as i64);
        self.builder.ins().store(TRUSTED, data, block, Object::DATA);
        let tag = self.builder.ins().iadd_imm_s(step, i64::from(Object::bare_tag(item)));
        let (zero, one) = (self.int(0), self.int(1));
        for (field, value) in [
            (Object::REFERENCES, one),
            (Object::LEN, len),
            (Object::ROOM, room),
            (Object::SIDE, zero),
            (Object::FRONT, zero),
            (Object::TAG, tag),
        ] {
            self.set_size(block, field, value);
        }
        self.builder.ins().jump(done, &[block.into()]);

        self.builder.switch_to_block(slow);
        let (item, site) = (self.int(item.0.into()), self.int(site.into()));
        let made = self.helper(helpers::new_list as *const (), &[room, len, item, site]);
        self.stop_if_stopped(made);
        self.builder.ins().jump(done, &[made.into()]);
        self.builder.switch_to_block(done);
        list
    }
}
