//! Collections and globals in Cranelift's IR: what `Handle`'s methods do, inline.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, AliasRegionData, InstBuilder, MemFlagsData, Value};
use cranelift_module::Module;

use super::helpers;
use super::translate::Translator;
use crate::ir::{Field, Op, SiteId, Size, Test};
use crate::runtime::heap::{MAX_LEN, Object};

/// Kinds of memory that never overlap, so that a store to one leaves loads from the others valid.
pub(super) struct Regions {
    /// Never written while compiled code runs.
    pub fixed: MemFlagsData,
    counts: MemFlagsData,
    sizes: MemFlagsData,
    data_pointers: MemFlagsData,
    items: MemFlagsData,
    globals: MemFlagsData,
}

impl Regions {
    pub fn new(function: &mut clif::Function) -> Self {
        let mut user_id = 0;
        let mut region = |description: &'static str| {
            user_id += 1;
            let region = function
                .dfg
                .alias_regions
                .insert(AliasRegionData { user_id, description: description.into() });
            MemFlagsData::trusted().with_alias_region(Some(region))
        };
        Self {
            fixed: MemFlagsData::trusted().with_readonly(),
            counts: region("counts"),
            sizes: region("sizes"),
            data_pointers: region("data pointers"),
            items: region("items"),
            globals: region("globals"),
        }
    }
}

impl Translator<'_, '_, '_> {
    pub fn run_field(&mut self, offset: i32) -> Value {
        self.builder.ins().load(I64, self.regions.fixed, self.run_pointer, offset)
    }

    pub fn answer(&mut self) -> Value {
        self.builder.ins().load(I64, MemFlagsData::trusted(), self.run_pointer, helpers::ANSWER)
    }

    fn size(&mut self, collection: Value, field: i32) -> Value {
        self.builder.ins().uload32(self.regions.sizes, collection, field)
    }

    fn set_size(&mut self, collection: Value, field: i32, value: Value) {
        self.builder.ins().istore32(self.regions.sizes, value, collection, field);
    }

    fn add_to_size(&mut self, collection: Value, field: i32, change: i64) {
        let old = self.size(collection, field);
        let new = self.builder.ins().iadd_imm_s(old, change);
        self.set_size(collection, field, new);
    }

    fn count(&mut self, collection: Value) -> Value {
        self.builder.ins().load(I32, self.regions.counts, collection, Object::COUNT)
    }

    fn add_to_count(&mut self, collection: Value, change: i64) -> Value {
        let old = self.count(collection);
        let new = self.builder.ins().iadd_imm_s(old, change);
        self.builder.ins().store(self.regions.counts, new, collection, Object::COUNT);
        collection
    }

    fn is_shared(&mut self, collection: Value, wanted: bool) -> Value {
        let count = self.count(collection);
        self.builder.ins().icmp_imm_s(if wanted { IntCC::NotEqual } else { IntCC::Equal }, count, 1)
    }

    fn data(&mut self, collection: Value) -> Value {
        self.builder.ins().load(I64, self.regions.data_pointers, collection, Object::DATA)
    }

    fn item_address(&mut self, collection: Value, index: Value, field: Field) -> Value {
        let (data, offset) = (
            self.data(collection),
            self.builder.ins().imul_imm_u(index, 8 * i64::from(field.stride)),
        );
        self.builder.ins().iadd(data, offset)
    }

    fn ring_place(&mut self, ring: Value, index: Value) -> Value {
        let (turn, len) = (self.size(ring, Object::SIDE), self.size(ring, Object::LEN));
        let place = self.builder.ins().iadd(turn, index);
        // Unless it has to wrap, this goes below zero and is huge without its sign.
        let wrapped = self.builder.ins().isub(place, len);
        self.builder.ins().umin(place, wrapped)
    }

    fn rare(&mut self, helper: helpers::Rare, collection: Value, site: SiteId) -> Value {
        let site = self.int(site.into());
        let answer = match self.compiler.trampoline(helper) {
            Some(trampoline) => {
                let callee =
                    self.compiler.module.declare_func_in_func(trampoline, self.builder.func);
                self.builder.ins().call(callee, &[self.run_pointer, collection, site]);
                self.answer()
            }
            None => self.helper(helper as *const (), &[collection, site]),
        };
        self.stop_if_stopped(answer);
        answer
    }

    pub fn memory_operation(&mut self, op: Op, args: &[Value]) -> Option<Value> {
        Some(match op {
            Op::Size(Size::Len) => self.size(args[0], Object::LEN),
            Op::Size(Size::Height) => self.size(args[0], Object::ROOM),
            Op::Size(Size::Width) => self.size(args[0], Object::SIDE),
            Op::IsShared => {
                let is_shared = self.is_shared(args[0], true);
                self.builder.ins().uextend(I64, is_shared)
            }
            Op::RingPlace => self.ring_place(args[0], args[1]),
            Op::Load(field) => {
                let address = self.item_address(args[0], args[1], field);
                self.builder.ins().load(I64, self.regions.items, address, 8 * field.offset as i32)
            }
            Op::GetGlobal(slot) => {
                let globals = self.run_field(helpers::GLOBALS);
                self.builder.ins().load(I64, self.regions.globals, globals, 8 * slot as i32)
            }
            Op::GetConstant(number) => {
                let constants = self.run_field(helpers::CONSTANTS);
                self.builder.ins().load(I64, self.regions.fixed, constants, 8 * number as i32)
            }
            Op::NewList(item, site) => {
                let (item, site) = (self.int(item.0.into()), self.int(site.into()));
                let list =
                    self.helper(helpers::new_list as *const (), &[args[0], args[1], item, site]);
                self.stop_if_stopped(list);
                list
            }
            Op::Reshape(site) => self.reshape(args[0], args[1], args[2], site),
            Op::Unshare(site) => {
                let is_unshared = self.is_shared(args[0], false);
                self.either(
                    is_unshared,
                    |_| args[0],
                    true,
                    |this| this.rare(helpers::unshare, args[0], site),
                )
            }
            Op::Append(site) => {
                let (len, room) =
                    (self.size(args[0], Object::LEN), self.size(args[0], Object::ROOM));
                let fits = self.test(Test::Below, len, room);
                self.either(
                    fits,
                    |_| len,
                    true,
                    |this| this.rare(helpers::make_room, args[0], site),
                );
                let longer = self.builder.ins().iadd_imm_s(len, 1);
                self.set_size(args[0], Object::LEN, longer);
                len
            }
            _ => {
                self.memory_effect(op, args);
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

    fn memory_effect(&mut self, op: Op, args: &[Value]) {
        match op {
            Op::Store(field) => {
                let address = self.item_address(args[0], args[1], field);
                self.builder.ins().store(
                    self.regions.items,
                    args[2],
                    address,
                    8 * field.offset as i32,
                );
            }
            Op::SetGlobal(slot) => {
                let globals = self.run_field(helpers::GLOBALS);
                self.builder.ins().store(self.regions.globals, args[0], globals, 8 * slot as i32);
            }
            Op::Retain => _ = self.add_to_count(args[0], 1),
            Op::Release => {
                let is_shared = self.is_shared(args[0], true);
                self.either(
                    is_shared,
                    |this| this.add_to_count(args[0], -1),
                    false,
                    |this| this.helper(helpers::free as *const (), args),
                );
            }
            Op::DropLast => self.add_to_size(args[0], Object::LEN, -1),
            Op::DropFirst(stride) => {
                let data = self.data(args[0]);
                let data = self.builder.ins().iadd_imm_s(data, 8 * i64::from(stride));
                self.builder.ins().store(self.regions.data_pointers, data, args[0], Object::DATA);
                [(Object::LEN, -1), (Object::ROOM, -1), (Object::FRONT, 1)]
                    .into_iter()
                    .for_each(|(field, change)| self.add_to_size(args[0], field, change));
            }
            Op::TurnTo => {
                let place = self.ring_place(args[0], args[1]);
                self.set_size(args[0], Object::SIDE, place);
            }
            _ => unreachable!("{op:?} is not left after optimisation"),
        }
    }
}
