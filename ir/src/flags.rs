//! Summaries of what occurs in a term, which let walks skip it.

use crate::head::{Head, Rigidity, Sort};

bitflags::bitflags! {
    /// What occurs in a term, at any depth.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Flags: u16 {
        /// A type or const parameter.
        const TY_PARAM = 1 << 0;
        /// A lifetime parameter.
        const REGION_PARAM = 1 << 1;
        /// A type or const variable.
        const TY_INFER = 1 << 2;
        /// A region variable.
        const REGION_INFER = 1 << 3;
        /// A type or const placeholder.
        const TY_PLACEHOLDER = 1 << 4;
        /// A region placeholder.
        const REGION_PLACEHOLDER = 1 << 5;
        /// A variable of a cached answer.
        const EXISTENTIAL = 1 << 6;
        /// An untried alias or const expression.
        const UNTRIED = 1 << 7;
        /// A rigid alias or const expression.
        const RIGID = 1 << 8;
        /// An error.
        const ERROR = 1 << 9;
        /// `'static`
        const STATIC = 1 << 10;
        /// The erased region.
        const ERASED = 1 << 11;
        /// A bound variable, whether or not its binder is in the term.
        const BOUND = 1 << 12;
        /// A `dyn` type.
        const DYN = 1 << 13;

        /// Any generic parameter.
        const PARAM = Self::TY_PARAM.bits() | Self::REGION_PARAM.bits();
        /// Any inference variable.
        const INFER = Self::TY_INFER.bits() | Self::REGION_INFER.bits();
        /// Any placeholder.
        const PLACEHOLDER = Self::TY_PLACEHOLDER.bits() | Self::REGION_PLACEHOLDER.bits();
        /// Any alias or const expression.
        const ALIAS = Self::UNTRIED.bits() | Self::RIGID.bits();
        /// Any region that no binder binds.
        const FREE_REGION = Self::REGION_PARAM.bits() | Self::REGION_INFER.bits()
            | Self::REGION_PLACEHOLDER.bits() | Self::STATIC.bits() | Self::ERASED.bits();
    }
}

impl Flags {
    pub(crate) fn of(head: Head) -> Flags {
        let by_sort = |region, other| if head.sort() == Sort::Region { region } else { other };
        match head {
            Head::Param(..) => by_sort(Flags::REGION_PARAM, Flags::TY_PARAM),
            Head::Infer(..) => by_sort(Flags::REGION_INFER, Flags::TY_INFER),
            Head::Placeholder(..) => by_sort(Flags::REGION_PLACEHOLDER, Flags::TY_PLACEHOLDER),
            Head::Existential(..) => Flags::EXISTENTIAL,
            Head::Bound(..) => Flags::BOUND,
            Head::Error(_) => Flags::ERROR,
            Head::Dyn => Flags::DYN,
            Head::Static => Flags::STATIC,
            Head::Erased => Flags::ERASED,
            _ => match head.rigidity() {
                Some(Rigidity::Untried) => Flags::UNTRIED,
                Some(Rigidity::Rigid) => Flags::RIGID,
                None => Flags::empty(),
            },
        }
    }

    /// The four bits that a term's id carries of its flags, so that most tests read no memory.
    #[inline]
    pub(crate) const fn hints(self) -> u32 {
        self.intersects(Flags::PARAM) as u32
            | (self.intersects(Flags::INFER.union(Flags::EXISTENTIAL)) as u32) << 1
            | (self.intersects(Flags::PLACEHOLDER) as u32) << 2
            | (self.intersects(Flags::UNTRIED) as u32) << 3
    }

    /// The flags that [`Flags::hints`] speaks of.
    pub(crate) const HINTED: Flags = Flags::PARAM
        .union(Flags::INFER)
        .union(Flags::EXISTENTIAL)
        .union(Flags::PLACEHOLDER)
        .union(Flags::UNTRIED);
}
