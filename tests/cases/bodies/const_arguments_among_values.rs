use std::arch::x86_64::{__m128i, _mm_shuffle_epi32};

const ORDER: i32 = 0b1011;
pub unsafe fn literal(it: __m128i) -> __m128i { _mm_shuffle_epi32(it, 3) }
pub unsafe fn computed(it: __m128i) -> __m128i { _mm_shuffle_epi32(it, ORDER << 2) }
pub unsafe fn turbofish(it: __m128i) -> __m128i { _mm_shuffle_epi32::<3>(it) }
pub unsafe fn variable(it: __m128i, order: i32) -> __m128i { _mm_shuffle_epi32(it, order) } //~ E0435
