//! Arithmetic in Cranelift's IR.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Opcode, Value};
use sim_ir::layout::{COLUMN_STEPS, ROW_STEPS, Slot};
use sim_ir::{Binary, Inst, Op, Operator, SiteId, Test, Unary};

use super::helpers;
use super::memory::TRUSTED;
use super::translate::Translator;

impl Translator<'_, '_, '_> {
    /// An instruction that is neither control flow nor a call, and its result if it has one.
    pub fn operation(&mut self, inst: &Inst, args: &[Value]) -> Option<Value> {
        let constant = inst.args.get(1).and_then(|arg| arg.constant());
        Some(match inst.op {
            Op::Copy => args[0],
            Op::Unary(Unary::RowStep) => self.table_entry(&ROW_STEPS, args[0]),
            Op::Unary(Unary::ColumnStep) => self.table_entry(&COLUMN_STEPS, args[0]),
            Op::Unary(Unary::Popcount) => self.builder.ins().popcnt(args[0]),
            Op::Unary(Unary::Abs) => self.builder.ins().iabs(args[0]),
            Op::Binary(operation) => self.binary(operation, args[0], args[1], constant),
            Op::Checked(Operator::Subtract, site) if inst.args[0].constant() == Some(0) => {
                let is_lowest = self.builder.ins().icmp_imm_s(IntCC::Equal, args[1], Slot::MIN);
                self.leave_if(is_lowest, |this| this.fail(site, args));
                self.builder.ins().ineg(args[1])
            }
            Op::Checked(operator, site) => self.checked(operator, site, inst, args),
            Op::Compare(test) => {
                let holds = self.test(test, args[0], args[1]);
                self.builder.ins().uextend(I64, holds)
            }
            Op::Select => {
                let condition = self.condition(args[0]);
                self.builder.ins().select(condition, args[1], args[2])
            }
            Op::RingIndex
                if let Some(len @ 1..) = inst.args[2].constant()
                    && len.count_ones() == 1 =>
            {
                self.masked_ring_index(args[0], args[1], len - 1)
            }
            Op::RingIndex => {
                self.ring_index(args[0], args[1], args[2], constant.is_none_or(|index| index < 0))
            }
            Op::Cell => {
                let row = self.binary(Binary::Multiply, args[0], args[1], constant);
                self.builder.ins().iadd(row, args[2])
            }
            _ => return self.memory_operation(inst, args),
        })
    }

    /// The mask keeps it inside the table when it is hoisted above the test that `dir` is one.
    fn table_entry(&mut self, table: &'static [Slot; 8], dir: Value) -> Value {
        let start = self.int(table.as_ptr().expose_provenance() as i64);
        let index = self.builder.ins().band_imm_u(dir, 7);
        let offset = self.builder.ins().ishl_imm_u(index, 3);
        let address = self.builder.ins().iadd(start, offset);
        self.builder.ins().load(I64, TRUSTED, address, 0)
    }

    pub fn times(&mut self, value: Value, factor: i64) -> Value {
        let constant = self.int(factor);
        self.binary(Binary::Multiply, value, constant, Some(factor))
    }

    pub fn binary(
        &mut self,
        operation: Binary,
        a: Value,
        b: Value,
        constant: Option<Slot>,
    ) -> Value {
        let ins = self.builder.ins();
        match operation {
            Binary::Add => ins.iadd(a, b),
            // An addition can be part of an address, and overwrites neither side.
            Binary::Subtract if let Some(step) = constant => ins.iadd_imm_s(a, step.wrapping_neg()),
            Binary::Subtract => ins.isub(a, b),
            Binary::Multiply if constant == Some(1) => a,
            Binary::Multiply
                if let Some(factor @ 1..) = constant
                    && factor.count_ones() == 1 =>
            {
                ins.ishl_imm_u(a, i64::from(factor.trailing_zeros()))
            }
            Binary::Multiply if constant == Some(-1) => ins.ineg(a),
            Binary::Multiply => ins.imul(a, b),
            Binary::And => ins.band(a, b),
            Binary::Or => ins.bor(a, b),
            Binary::Xor => ins.bxor(a, b),
            Binary::ShiftLeft => ins.ishl(a, b),
            Binary::ShiftRight => ins.sshr(a, b),
            Binary::Min => ins.smin(a, b),
            Binary::Max => ins.smax(a, b),
            Binary::UnsignedDivide => ins.udiv(a, b),
            Binary::DivideNatural => self.divide_natural(a, b, constant),
            Binary::FloorDivide => self.floor_divide(a, b, constant),
            Binary::FloorRemainder if constant.is_some() => self.floor_remainder(a, b, constant),
            Binary::FloorRemainder => {
                // Wrapping an index seldom needs the division.
                let is_reduced = self.test(Test::Below, a, b);
                self.either(is_reduced, |_| a, false, |this| this.floor_remainder(a, b, None))
            }
        }
    }

    /// Flipping the bits of a negative dividend makes rounding down the same as truncating.
    fn floor_divide(&mut self, a: Value, b: Value, constant: Option<Slot>) -> Value {
        let sign = self.builder.ins().sshr_imm_u(a, 63);
        let magnitude = self.builder.ins().bxor(a, sign);
        let quotient = self.divide_natural(magnitude, b, constant);
        self.builder.ins().bxor(quotient, sign)
    }

    /// Below 2^63, a dividend times a rounded-up reciprocal of 64 bits errs by less than one part in
    /// the divisor, so the top of the product is the exact quotient.
    fn divide_natural(&mut self, a: Value, b: Value, constant: Option<Slot>) -> Value {
        let Some(divisor @ 2..) = constant else { return self.builder.ins().udiv(a, b) };
        let shift = (divisor - 1).ilog2();
        let reciprocal = self.int((1_u128 << (64 + shift)).div_ceil(divisor as u128) as i64);
        let top = self.builder.ins().umulhi(a, reciprocal);
        if shift == 0 { top } else { self.builder.ins().ushr_imm_u(top, i64::from(shift)) }
    }

    fn floor_remainder(&mut self, a: Value, b: Value, constant: Option<Slot>) -> Value {
        let quotient = self.floor_divide(a, b, constant);
        let whole = self.builder.ins().imul(quotient, b);
        self.builder.ins().isub(a, whole)
    }

    /// A value from one of two branches.
    pub fn either(
        &mut self,
        condition: Value,
        yes: impl FnOnce(&mut Self) -> Value,
        is_no_rare: bool,
        no: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let no_block = if is_no_rare { self.cold_block() } else { self.next_block() };
        let yes_block = self.next_block();
        let done = self.next_block();
        let result = self.builder.append_block_param(done, I64);
        self.builder.ins().brif(condition, yes_block, &[], no_block, &[]);
        self.switch_to(yes_block);
        let value = yes(self);
        self.builder.ins().jump(done, &[value.into()]);
        self.switch_to(no_block);
        let value = no(self);
        self.builder.ins().jump(done, &[value.into()]);
        self.switch_to(done);
        result
    }

    fn checked(&mut self, operator: Operator, site: SiteId, inst: &Inst, args: &[Value]) -> Value {
        let is_swapped = matches!(operator, Operator::Add | Operator::Multiply)
            && inst.args[0].constant().is_some();
        let (a, b) = if is_swapped { (args[1], args[0]) } else { (args[0], args[1]) };
        let constant = inst.args[usize::from(!is_swapped)].constant();
        let (result, fails) = match (operator, constant) {
            // A comparison joins its branch, which a flag for overflow does not.
            (Operator::Add | Operator::Subtract, Some(constant)) => {
                let adds = operator == Operator::Add;
                let result = self.binary(
                    if adds { Binary::Add } else { Binary::Subtract },
                    a,
                    b,
                    Some(constant),
                );
                (
                    result,
                    self.test(
                        if adds == (constant >= 0) { Test::Less } else { Test::Greater },
                        result,
                        a,
                    ),
                )
            }
            (Operator::Add, _) if self.is_natural(b) => {
                let sum = self.builder.ins().iadd(a, b);
                (sum, self.test(Test::Less, sum, a))
            }
            (Operator::Subtract, _) if self.is_natural(b) => {
                let difference = self.builder.ins().isub(a, b);
                (difference, self.test(Test::Greater, difference, a))
            }
            (Operator::Multiply, Some(factor @ 2..)) if factor.count_ones() == 1 => {
                let product = self.binary(Binary::Multiply, a, b, constant);
                let back = self.builder.ins().sshr_imm_u(product, i64::from(factor.ilog2()));
                (product, self.test(Test::NotEqual, back, a))
            }
            (Operator::Multiply, Some(factor @ 2..)) => {
                let (lowest, highest) = (Slot::MIN / factor, Slot::MAX / factor);
                let above_lowest = self.builder.ins().iadd_imm_s(a, -lowest);
                let span = self.int(highest.wrapping_sub(lowest));
                let product = self.binary(Binary::Multiply, a, b, constant);
                (product, self.test(Test::Below, span, above_lowest))
            }
            (Operator::Add, _) => self.builder.ins().sadd_overflow(a, b),
            (Operator::Subtract, _) => self.builder.ins().ssub_overflow(a, b),
            (Operator::Multiply, _) => self.builder.ins().smul_overflow(a, b),
            (Operator::ShiftRight, _) => (
                self.builder.ins().sshr(a, b),
                self.builder.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, b, 63),
            ),
            (Operator::ShiftLeft, _) => {
                let is_too_far = self.builder.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, b, 63);
                self.leave_if(is_too_far, |this| this.fail(site, &[a, b]));
                let result = self.builder.ins().ishl(a, b);
                let back = self.builder.ins().sshr(result, b);
                (result, self.test(Test::NotEqual, back, a))
            }
            (Operator::Divide, Some(1..)) => return self.floor_divide(a, b, constant),
            (Operator::Remainder, Some(1..)) => return self.floor_remainder(a, b, constant),
            (Operator::Divide | Operator::Remainder, _) => {
                let operation = if operator == Operator::Divide {
                    Binary::FloorDivide
                } else {
                    Binary::FloorRemainder
                };
                let is_positive = self.builder.ins().icmp_imm_s(IntCC::SignedGreaterThan, b, 0);
                return self.either(
                    is_positive,
                    |this| this.binary(operation, a, b, None),
                    true,
                    |this| this.slow_arithmetic(operator, site, a, b),
                );
            }
            _ => return self.slow_arithmetic(operator, site, a, b),
        };
        self.leave_if(fails, |this| {
            // Undoing a sum on this path lets the sum overwrite its left side on the other.
            let a = match operator {
                Operator::Add if constant.is_none() => this.builder.ins().isub(result, b),
                Operator::Subtract if constant.is_none() => this.builder.ins().iadd(result, b),
                _ => a,
            };
            this.fail(site, &if is_swapped { [b, a] } else { [a, b] });
        });
        result
    }

    /// Whether the way in which a value was computed shows that it is not negative.
    fn is_natural(&self, value: Value) -> bool {
        let graph = &self.builder.func.dfg;
        // No logical shift here is by 0.
        graph.value_def(value).inst().is_some_and(|inst| {
            use Opcode::{Popcnt, Uextend, Uload32, Ushr};
            matches!(graph.insts[inst].opcode(), Ushr | Uextend | Uload32 | Popcnt)
        })
    }

    fn slow_arithmetic(&mut self, operator: Operator, site: SiteId, a: Value, b: Value) -> Value {
        let number = helpers::SLOW_OPERATORS
            .iter()
            .position(|&it| it == operator)
            .unwrap_or_else(|| unreachable!("{operator:?} cannot fail"));
        let number = self.int(number as i64);
        let fits = self.rare_helper(helpers::arithmetic as *const (), &[number, a, b]);
        let fails = self.builder.ins().icmp_imm_s(IntCC::Equal, fits, 0);
        self.leave_if(fails, |this| this.fail(site, &[a, b]));
        self.run_field(helpers::ANSWER)
    }
}
