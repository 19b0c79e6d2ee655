final case class $T(value: BigInt) {
require($T.fits(value), "overflow")
def +(that: $T): $T = $T(value + that.value)
def -(that: $T): $T = $T(value - that.value)
def *(that: $T): $T = $T(value * that.value)
def /(that: $T): $T = $T(value / that.value)
def %(that: $T): $T = $T(value - $T(value / that.value).value * that.value)
def unary_- : $T = $T(-value)
def unary_~ : $T = $T.wrap(-value - 1)
def <(that: $T): Boolean = value < that.value
def <=(that: $T): Boolean = value <= that.value
def >(that: $T): Boolean = value > that.value
def >=(that: $T): Boolean = value >= that.value
@extern @pure def &(that: $T): $T = $T(value & that.value)
@extern @pure def |(that: $T): $T = $T(value | that.value)
@extern @pure def ^(that: $T): $T = $T(value ^ that.value)
@extern @pure def <<(by: BigInt): $T = { require(0 <= by && by < $BITS, "overflow"); $T.wrap(value << by.toInt) }
@extern @pure def >>(by: BigInt): $T = { require(0 <= by && by < $BITS, "overflow"); $T(value >> by.toInt) }
def add_overflows(that: $T): Boolean = !$T.fits(value + that.value)
def sub_overflows(that: $T): Boolean = !$T.fits(value - that.value)
def mul_overflows(that: $T): Boolean = !$T.fits(value * that.value)
def div_fails(that: $T): Boolean = that.value == BigInt(0) || !$T.fits(value / that.value)
def wrapping_add(that: $T): $T = $T.wrap(value + that.value)
def wrapping_sub(that: $T): $T = $T.wrap(value - that.value)
def wrapping_mul(that: $T): $T = $T.wrap(value * that.value)
def wrapping_div(that: $T): $T = $T.wrap(value / that.value)
def wrapping_rem(that: $T): $T = $T(value % that.value)
def wrapping_neg: $T = $T.wrap(-value)
def wrapping_abs: $T = $T.wrap(if (value < 0) -value else value)
def saturating_add(that: $T): $T = $T.clamp(value + that.value)
def saturating_sub(that: $T): $T = $T.clamp(value - that.value)
def saturating_mul(that: $T): $T = $T.clamp(value * that.value)
def abs: $T = $T(if (value < 0) -value else value)
def unsigned_abs: $U = $U(if (value < 0) -value else value)
def abs_diff(that: $T): $U = $U(if (value < that.value) that.value - value else value - that.value)
def signum: $T = if (value < 0) $T(-1) else if (value > 0) $T(1) else this
def is_positive: Boolean = value > 0
def is_negative: Boolean = value < 0
def is_multiple_of(that: $T): Boolean = (if (that.value > 0) value % that.value else value) == BigInt(0)
def div_ceil(that: $T): $T = $T(value / that.value + (if (value % that.value != BigInt(0) && (value < 0) == (that.value < 0)) BigInt(1) else BigInt(0)))
def div_euclid(that: $T): $T = $T(value / that.value + (if (value % that.value >= 0) BigInt(0) else if (that.value > 0) BigInt(-1) else BigInt(1)))
def rem_euclid(that: $T): $T = { val rest = value - $T(value / that.value).value * that.value; $T(if (rest >= 0) rest else if (that.value < 0) rest - that.value else rest + that.value) }
@extern @pure def wrapping_pow(exponent: U32): $T = $T.wrap(value.modPow(exponent.value, $T.size))
@extern @pure def pow_overflows(exponent: U32): Boolean = value.abs > 1 && (exponent.value >= $BITS || !$T.fits(value.pow(exponent.value.toInt)))
@extern @pure def wrapping_shl(by: U32): $T = $T.wrap(value << (by.value % $BITS).toInt)
@extern @pure def wrapping_shr(by: U32): $T = $T(value >> (by.value % $BITS).toInt)
@extern @pure def rotate_left(by: U32): $T = { val wide = value.mod($T.size) << (by.value % $BITS).toInt; $T.wrap(wide + (wide >> $BITS)) }
@extern @pure def rotate_right(by: U32): $T = { val wide = value.mod($T.size) << (-by.value).mod($BITS).toInt; $T.wrap(wide + (wide >> $BITS)) }
@extern @pure def count_ones: U32 = U32(value.mod($T.size).bitCount)
@extern @pure def count_zeros: U32 = U32($BITS - value.mod($T.size).bitCount)
@extern @pure def leading_zeros: U32 = U32($BITS - value.mod($T.size).bitLength)
@extern @pure def trailing_zeros: U32 = U32((value + $T.size * 3).lowestSetBit.min($BITS))
@extern @pure def is_power_of_two: Boolean = value.bitCount == 1
}
object $T {
val min: BigInt = $MIN
val max: BigInt = $MAX
val size: BigInt = max - min + 1
def fits(n: BigInt): Boolean = min <= n && n <= max
def wrap(n: BigInt): $T = $T(((n - min) % size + size) % size + min)
def clamp(n: BigInt): $T = $T(if (n < min) min else if (n > max) max else n)
}
