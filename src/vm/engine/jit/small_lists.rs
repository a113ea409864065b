//! Small lists in Cranelift's IR: `Heap::new_unfilled` and `Heap::free` inline, where one block
//! of a free list is all that they need.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};
use sim_ir::layout::LayoutId;
use sim_ir::{Inst, SiteId};

use super::helpers;
use super::memory::TRUSTED;
use super::translate::Translator;
use crate::heap::{HEADER_BYTES, Heap, Object};

const _: () = assert!(Object::SIDE == Object::ROOM + 4);

impl Translator<'_, '_, '_> {
    pub fn new_list(&mut self, item: LayoutId, inst: &Inst, args: &[Value], site: SiteId) -> Value {
        let (room, len) = (args[0], args[1]);
        let slots = self.run.program.layouts[item].slots;
        let is_nested = !self.run.program.layouts[item].handles.is_empty();
        let slow = self.cold_block();
        let done = self.next_block();
        let list = self.builder.append_block_param(done, I64);

        let most = (Heap::MAX_INLINE_SLOTS / slots.max(1)) as i64;
        let heap = self.run_field(helpers::HEAP);
        let bare_tag = i64::from(Object::bare_tag(item, is_nested));
        // Blocks grow by two slots from one free list to the next, and so does a tag by 8.
        let (base, offset, tag) = match inst.args[0].constant() {
            Some(room) if (0..=most).contains(&room) => {
                let step = (room * slots as i64 + 1) / 2 * 8;
                (heap, Heap::FREE_HEADERS + step as i32, self.int(bare_tag + step))
            }
            _ => {
                let fits =
                    self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThanOrEqual, room, most);
                self.go_on_if(fits, slow);
                let wanted = self.times(room, 4 * slots as i64);
                let wanted = self.builder.ins().iadd_imm_s(wanted, 7);
                let step = self.builder.ins().band_imm_s(wanted, -8);
                let tag = self.builder.ins().iadd_imm_s(step, bare_tag);
                (self.builder.ins().iadd(heap, step), Heap::FREE_HEADERS, tag)
            }
        };
        let block = self.builder.ins().load(I64, TRUSTED, base, offset);
        self.go_on_if(block, slow);

        let next_block = self.builder.ins().load(I64, TRUSTED, block, Heap::NEXT_FREE);
        self.builder.ins().store(TRUSTED, next_block, base, offset);
        self.add_to_live(heap, 1);
        let data = self.builder.ins().iadd_imm_s(block, HEADER_BYTES as i64);
        self.builder.ins().store(TRUSTED, data, block, Object::DATA);
        // The side follows the room, and is 0.
        self.builder.ins().store(TRUSTED, room, block, Object::ROOM);
        let zero = self.int(0);
        let one = self.int(1);
        for (field, value) in [
            (Object::REFERENCES, one),
            (Object::LEN, len),
            (Object::FRONT, zero),
            (Object::TAG, tag),
        ] {
            self.set_size(block, field, value);
        }
        self.builder.ins().jump(done, &[block.into()]);

        self.switch_to(slow);
        let item = self.int(item.0.into());
        let site = self.int(site.into());
        let made = self.rare_helper(helpers::new_list as *const (), &[room, len, item, site]);
        self.stop_if_stopped(made);
        self.builder.ins().jump(done, &[made.into()]);
        self.switch_to(done);
        list
    }

    /// Ends a collection whose last reference is being given up.
    pub fn free(&mut self, collection: Value) {
        let slow = self.cold_block();
        let done = self.next_block();
        let tag = self.size(collection, Object::TAG);
        let contents = self.builder.ins().band_imm_u(tag, i64::from(Object::CONTENTS_FLAGS));
        let is_bare = match Heap::IS_POOLED {
            true => self.builder.ins().icmp_imm_u(IntCC::Equal, contents, 0),
            false => self.int(0),
        };
        self.go_on_if(is_bare, slow);
        let heap = self.run_field(helpers::HEAP);
        let step = self.builder.ins().band_imm_u(tag, i64::from(Object::BLOCK_BITS));
        let free_list = self.builder.ins().iadd(heap, step);
        // A block that is only a header has one step.
        let next_block = self.builder.ins().load(I64, TRUSTED, free_list, Heap::FREE_HEADERS - 8);
        self.builder.ins().store(TRUSTED, next_block, collection, Heap::NEXT_FREE);
        self.builder.ins().store(TRUSTED, collection, free_list, Heap::FREE_HEADERS - 8);
        if cfg!(debug_assertions) {
            let zero = self.int(0);
            self.set_size(collection, Object::REFERENCES, zero);
        }
        self.add_to_live(heap, -1);
        self.builder.ins().jump(done, &[]);

        self.switch_to(slow);
        self.rare_helper(helpers::free as *const (), &[collection]);
        self.go_on_in(done);
    }

    fn add_to_live(&mut self, heap: Value, change: i64) {
        if !cfg!(debug_assertions) {
            return;
        }
        let live = self.builder.ins().load(I64, TRUSTED, heap, Heap::LIVE);
        let live = self.builder.ins().iadd_imm_s(live, change);
        self.builder.ins().store(TRUSTED, live, heap, Heap::LIVE);
    }
}
