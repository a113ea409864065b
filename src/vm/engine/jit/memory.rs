//! Collections and globals in Cranelift's IR: what `Handle`'s methods do, inline.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, InstructionData, MemFlagsData, Opcode, Value};
use cranelift_frontend::Variable;

use sim_ir::{Field, Inst, Op, Operand, Reg, SiteId, Size, Test};

use super::helpers;
use super::translate::Translator;
use crate::heap::{MAX_LEN, Object};

/// More than this would only be spilled.
const MAX_HELD_POINTERS: usize = 5;
const MAX_RECENT_POINTERS: usize = 3;

pub(super) const TRUSTED: MemFlagsData = MemFlagsData::trusted();

impl Translator<'_, '_, '_> {
    pub fn run_pointer(&mut self) -> Value {
        self.builder.ins().stack_load(I64, I64, self.context, 0)
    }

    pub fn run_field(&mut self, offset: i32) -> Value {
        if let Some(at) = self.copied_fields.iter().position(|&field| field == offset) {
            return self.builder.ins().stack_load(I64, I64, self.context, 8 + 8 * at as i32);
        }
        let run = self.run_pointer();
        self.builder.ins().load(I64, TRUSTED, run, offset)
    }

    pub fn size(&mut self, collection: Value, field: i32) -> Value {
        self.builder.ins().uload32(TRUSTED, collection, field)
    }

    pub fn set_size(&mut self, collection: Value, field: i32, value: Value) {
        self.builder.ins().istore32(TRUSTED, value, collection, field);
    }

    fn add_to_size(&mut self, collection: Value, field: i32, change: i64) {
        let old = self.builder.ins().load(I32, TRUSTED, collection, field);
        let new = self.builder.ins().iadd_imm_s(old, change);
        self.builder.ins().store(TRUSTED, new, collection, field);
    }

    fn references(&mut self, collection: Value) -> Value {
        self.builder.ins().load(I32, TRUSTED, collection, Object::REFERENCES)
    }

    fn is_shared(&mut self, collection: Value, wanted: bool) -> Value {
        let references = self.references(collection);
        self.builder.ins().icmp_imm_s(
            if wanted { IntCC::NotEqual } else { IntCC::Equal },
            references,
            1,
        )
    }

    pub fn data(&mut self, collection: Value) -> Value {
        self.builder.ins().load(I64, TRUSTED, collection, Object::DATA)
    }

    /// The same, unless code that is sure to have run has just loaded it.
    fn recent_data(&mut self, collection: Value) -> Value {
        if let Some(known) = self.recent_data.iter().find(|it| it.0 == collection) {
            return known.1;
        }
        let data = self.data(collection);
        self.recent_data.truncate(MAX_RECENT_POINTERS - 1);
        self.recent_data.insert(0, (collection, data));
        data
    }

    fn item_address(&mut self, inst: &Inst, args: &[Value], field: Field) -> Value {
        let item = [args[0], args[1]];
        if let Some((_, address)) = self.last_item.filter(|last| last.0 == item) {
            return address;
        }
        let data = match self.held_pointer(inst.args[0]) {
            Some(variable) => self.builder.use_var(variable),
            None => self.recent_data(args[0]),
        };
        let bytes = if field.is_byte { 1 } else { 8 * i64::from(field.stride) };
        let address = match (inst.args[1], self.summands(args[1])) {
            (Operand::Const(index), _) => {
                self.builder.ins().iadd_imm_s(data, index.wrapping_mul(bytes))
            }
            // The constant is then part of the addressing mode, and the sum is never made.
            (Operand::Reg(index), Some((base, step))) if !self.non_indexes.contains(&index) => {
                let offset = self.times(base, bytes);
                let near = self.builder.ins().iadd(data, offset);
                self.builder.ins().iadd_imm_s(near, step.wrapping_mul(bytes))
            }
            _ => {
                let offset = self.times(args[1], bytes);
                self.builder.ins().iadd(data, offset)
            }
        };
        self.last_item = Some((item, address));
        address
    }

    /// The two parts, if a value was computed by adding a constant.
    fn summands(&self, sum: Value) -> Option<(Value, i64)> {
        let graph = &self.builder.func.dfg;
        let definition = |value| graph.value_def(value).inst().map(|inst| graph.insts[inst]);
        let InstructionData::Binary { opcode: Opcode::Iadd, args } = definition(sum)? else {
            return None;
        };
        let InstructionData::UnaryImm { imm, .. } = definition(args[1])? else { return None };
        Some((args[0], imm.bits()))
    }

    /// Unshares an item that has just been loaded. Only a copy has to be stored back.
    pub fn unshare_item(&mut self, item: Reg, site: SiteId, store: &Inst) {
        let Op::Store(field) = store.op else { return };
        let original = self.get(item.into());
        let is_unshared = self.is_shared(original, false);
        let own = self.either(
            is_unshared,
            |_| original,
            true,
            |this| {
                let copy = this.rare(helpers::unshare as *const (), original, site);
                let args = [this.get(store.args[0]), this.get(store.args[1])];
                let address = this.item_address(store, &args, field);
                this.builder.ins().store(TRUSTED, copy, address, 8 * i32::from(field.offset));
                this.reload_data_pointer(item.into(), copy)
            },
        );
        self.set(item, own);
    }

    /// Of the three candidates, those that are out of range are large without their sign.
    pub fn ring_index(
        &mut self,
        ring: Value,
        index: Value,
        len: Value,
        may_be_negative: bool,
    ) -> Value {
        let turn = self.size(ring, Object::SIDE);
        let position = self.builder.ins().iadd(turn, index);
        let before = self.builder.ins().isub(position, len);
        let least = self.builder.ins().umin(position, before);
        if !may_be_negative {
            return least;
        }
        let after = self.builder.ins().iadd(position, len);
        self.builder.ins().umin(least, after)
    }

    /// For a length that is a power of two.
    pub fn masked_ring_index(&mut self, ring: Value, index: Value, mask: i64) -> Value {
        let turn = self.size(ring, Object::SIDE);
        let position = self.builder.ins().iadd(turn, index);
        self.builder.ins().band_imm_u(position, mask)
    }

    fn rare(&mut self, helper: *const (), collection: Value, site: SiteId) -> Value {
        let site = self.int(site.into());
        let answer = self.rare_helper(helper, &[collection, site]);
        self.stop_if_stopped(answer);
        answer
    }

    /// Keeps the data pointers of the collections that a loop with no loop in it indexes and never
    /// resizes or replaces in registers of their own.
    pub fn hold_data_pointers(&mut self, body: &[Inst]) {
        let replaced: Vec<Reg> = body
            .iter()
            .filter(|inst| !matches!(inst.op, Op::Unshare(_)))
            .flat_map(|inst| inst.outs.iter().copied())
            .collect();
        for reg in body
            .iter()
            .filter(|inst| matches!(inst.op, Op::Load(_) | Op::Store(_)))
            .filter_map(|inst| inst.args[0].reg())
        {
            if self.data_pointers.len() < MAX_HELD_POINTERS
                && self.held_pointer(reg.into()).is_none()
                && !replaced.contains(&reg)
            {
                let variable = self.builder.declare_var(I64);
                let collection = self.get(reg.into());
                self.data_pointers.push((reg, variable));
                self.reload_data_pointer(reg.into(), collection);
            }
        }
    }

    fn held_pointer(&self, collection: Operand) -> Option<Variable> {
        self.data_pointers.iter().find(|held| Some(held.0) == collection.reg()).map(|held| held.1)
    }

    fn reload_data_pointer(&mut self, operand: Operand, collection: Value) -> Value {
        if let Some(variable) = self.held_pointer(operand) {
            let data = self.data(collection);
            self.builder.def_var(variable, data);
        }
        collection
    }

    pub fn memory_operation(&mut self, inst: &Inst, args: &[Value]) -> Option<Value> {
        Some(match inst.op {
            Op::Changed { .. } => args[0],
            Op::Size(Size::Len) => self.size(args[0], Object::LEN),
            Op::Size(Size::Height) => self.size(args[0], Object::ROOM),
            Op::Size(Size::Width) => self.size(args[0], Object::SIDE),
            Op::IsShared => {
                let is_shared = self.is_shared(args[0], true);
                self.builder.ins().uextend(I64, is_shared)
            }

            Op::Load(field) if field.is_byte => {
                let address = self.item_address(inst, args, field);
                self.builder.ins().sload8(I64, TRUSTED, address, 0)
            }
            Op::Load(field) => {
                let address = self.item_address(inst, args, field);
                self.builder.ins().load(I64, TRUSTED, address, 8 * i32::from(field.offset))
            }
            Op::GetGlobal(slot) => {
                let globals = self.run_field(helpers::GLOBALS);
                self.builder.ins().load(I64, TRUSTED, globals, 8 * slot as i32)
            }
            Op::GetConstant(number) => {
                let constants = self.run_field(helpers::CONSTANTS);
                self.builder.ins().load(I64, TRUSTED, constants, 8 * number as i32)
            }
            Op::NewList(item, site) => self.new_list(item, inst, args, site),
            Op::Reshape(site) => self.reshape(args[0], args[1], args[2], site),
            Op::Unshare(site) => {
                let is_unshared = self.is_shared(args[0], false);
                self.either(
                    is_unshared,
                    |_| args[0],
                    true,
                    |this| {
                        let copy = this.rare(helpers::unshare as *const (), args[0], site);
                        this.reload_data_pointer(inst.args[0], copy)
                    },
                )
            }
            Op::Append(site) => {
                let len = self.size(args[0], Object::LEN);
                let room = self.size(args[0], Object::ROOM);
                let fits = self.test(Test::Below, len, room);
                let full = self.cold_block();
                let roomy = self.next_block();
                self.builder.ins().brif(fits, roomy, &[], full, &[]);
                self.switch_to(full);
                self.rare(helpers::make_room as *const (), args[0], site);
                self.go_on_in(roomy);
                let longer = self.builder.ins().iadd_imm_s(len, 1);
                self.set_size(args[0], Object::LEN, longer);
                len
            }
            _ => {
                self.memory_effect(inst, args);
                return None;
            }
        })
    }

    fn reshape(&mut self, list: Value, height: Value, width: Value, site: SiteId) -> Value {
        let sides = self.builder.ins().bor(height, width);
        let is_too_long = self.builder.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, sides, MAX_LEN);
        self.leave_if(is_too_long, |this| {
            this.stop_with(helpers::out_of_memory as *const (), site)
        });
        self.set_size(list, Object::ROOM, height);
        self.set_size(list, Object::SIDE, width);
        let tag = self.size(list, Object::TAG);
        let tag = self.builder.ins().bor_imm_u(tag, i64::from(Object::GRID_FLAG));
        self.set_size(list, Object::TAG, tag);
        list
    }

    fn memory_effect(&mut self, inst: &Inst, args: &[Value]) {
        match inst.op {
            Op::Store(field) if field.is_byte => {
                let address = self.item_address(inst, args, field);
                self.builder.ins().istore8(TRUSTED, args[2], address, 0);
            }
            Op::Store(field) => {
                let address = self.item_address(inst, args, field);
                self.builder.ins().store(TRUSTED, args[2], address, 8 * i32::from(field.offset));
            }
            Op::SetGlobal(slot) => {
                let globals = self.run_field(helpers::GLOBALS);
                self.builder.ins().store(TRUSTED, args[0], globals, 8 * slot as i32);
            }
            Op::Retain => self.add_to_size(args[0], Object::REFERENCES, 1),
            Op::Release => {
                let is_shared = self.is_shared(args[0], true);
                let [shared, last, done] = [(); 3].map(|()| self.next_block());
                self.builder.ins().brif(is_shared, shared, &[], last, &[]);
                self.switch_to(shared);
                self.add_to_size(args[0], Object::REFERENCES, -1);
                self.builder.ins().jump(done, &[]);
                self.switch_to(last);
                self.free(args[0]);
                self.go_on_in(done);
            }
            Op::Shorten => self.set_size(args[0], Object::LEN, args[1]),
            Op::DropFirst(stride) => {
                let data = self.data(args[0]);
                let data = self.builder.ins().iadd_imm_s(data, 8 * i64::from(stride));
                self.builder.ins().store(TRUSTED, data, args[0], Object::DATA);
                for (field, change) in [(Object::LEN, -1), (Object::ROOM, -1), (Object::FRONT, 1)] {
                    self.add_to_size(args[0], field, change);
                }
            }
            Op::TurnTo => self.set_size(args[0], Object::SIDE, args[1]),
            op => unreachable!("{op:?} is not left after optimisation"),
        }
    }
}
