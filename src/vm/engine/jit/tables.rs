//! Sets and dicts in Cranelift's IR: `Heap::find` and `Heap::find_or_add`, inline for a dense index.

use std::mem::offset_of;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use sim_ir::{SiteId, Test};

use super::helpers;
use super::memory::TRUSTED;
use super::translate::Translator;
use crate::heap::dense::{Axis, Dense, MAX_AXES};
use crate::heap::index::Index;
use crate::heap::{Heap, Object};

impl Translator<'_, '_, '_> {
    /// The position of a key's entry or -1, and whether it has been added just now.
    /// With `stride`, the slots of an entry, a key that is missing is added.
    pub fn look_up(
        &mut self,
        table: Value,
        key: &[Value],
        stride: Option<usize>,
        site: SiteId,
    ) -> [Value; 2] {
        // Not for being rare, but so that it lies out of the way.
        let slow = self.cold_block();
        let done = self.next_block();
        let results = [(); 2].map(|()| self.builder.append_block_param(done, I64));
        if key.len() <= MAX_AXES {
            self.look_up_densely(table, key, stride, slow, done);
        } else {
            self.builder.ins().jump(slow, &[]);
        }

        self.switch_to(slow);
        let helper = match (stride.is_some(), key.len()) {
            (false, 1) => helpers::look_up::<false, 1> as *const (),
            (false, 2) => helpers::look_up::<false, 2> as *const (),
            (false, _) => helpers::look_up::<false, 0> as *const (),
            (true, 1) => helpers::look_up::<true, 1> as *const (),
            (true, 2) => helpers::look_up::<true, 2> as *const (),
            (true, _) => helpers::look_up::<true, 0> as *const (),
        };
        let arguments =
            [table, self.spill(key, 0), self.int(key.len() as i64), self.int(site.into())];
        let answer = self.helper(helper, &arguments);
        self.stop_if_stopped(answer);
        let number = self.builder.ins().ushr_imm_u(answer, 1);
        let position = self.builder.ins().iadd_imm_s(number, -1);
        let is_new = self.builder.ins().band_imm_u(answer, 1);
        self.builder.ins().jump(done, &[position.into(), is_new.into()]);
        self.switch_to(done);
        results
    }

    fn look_up_densely(
        &mut self,
        table: Value,
        key: &[Value],
        stride: Option<usize>,
        slow: Block,
        done: Block,
    ) {
        let heap = self.run_field(helpers::HEAP);
        let first_index = self.builder.ins().load(I64, TRUSTED, heap, Heap::FIRST_INDEX);
        let number = self.size(table, Object::SIDE);
        let offset = self.times(number, size_of::<Index>() as i64);
        let index = self.builder.ins().iadd(first_index, offset);
        let dense = self.field(index, offset_of!(Index, dense));
        self.go_on_if(dense, slow);

        let mut cell = None;
        for (number, &slot) in key.iter().enumerate() {
            let axis = offset_of!(Dense, axes) + number * size_of::<Axis>();
            let low = self.field(dense, axis + offset_of!(Axis, low));
            let extent = self.field(dense, axis + offset_of!(Axis, extent));
            let offset = self.builder.ins().isub(slot, low);
            let is_inside = self.test(Test::Below, offset, extent);
            self.go_on_if(is_inside, slow);
            cell = Some(cell.map_or(offset, |outer| {
                let start = self.builder.ins().imul(outer, extent);
                self.builder.ins().iadd(start, offset)
            }));
        }
        let cell = cell.expect("a key has a slot");
        let first_cell = self.field(dense, offset_of!(Dense, first_cell));
        let offset = self.builder.ins().ishl_imm_u(cell, 2);
        let cell = self.builder.ins().iadd(first_cell, offset);
        let number = self.builder.ins().uload32(TRUSTED, cell, 0);
        let position = self.builder.ins().iadd_imm_s(number, -1);
        let zero = self.int(0);
        let found = [position.into(), zero.into()];
        let Some(stride) = stride else {
            self.builder.ins().jump(done, &found);
            return;
        };

        let vacant = self.next_block();
        self.builder.ins().brif(number, done, &found, vacant, &[]);
        self.switch_to(vacant);
        let len = self.size(table, Object::LEN);
        let room = self.size(table, Object::ROOM);
        let fits = self.test(Test::Below, len, room);
        self.go_on_if(fits, slow);
        let longer = self.builder.ins().iadd_imm_s(len, 1);
        self.set_size(table, Object::LEN, longer);
        self.builder.ins().istore32(TRUSTED, longer, cell, 0);
        self.builder.ins().istore8(TRUSTED, zero, index, offset_of!(Index, is_sorted) as i32);
        let data = self.data(table);
        let offset = self.builder.ins().imul_imm_u(len, 8 * stride as i64);
        let entry = self.builder.ins().iadd(data, offset);
        for (offset, &slot) in (0..).step_by(8).zip(key) {
            self.builder.ins().store(TRUSTED, slot, entry, offset);
        }
        let one = self.int(1);
        self.builder.ins().jump(done, &[len.into(), one.into()]);
    }

    fn field(&mut self, base: Value, offset: usize) -> Value {
        self.builder.ins().load(I64, TRUSTED, base, offset as i32)
    }
}
