//! Sizes and alignments, for the types whose layout rustc fixes or always chooses the same way.

use lazuli::{AdtId, AdtKind, Env, Lang, Scalar, Term, Ty, TyKind, with_stack};
use lazuli_hir::Attrs;
use rustc_hash::FxHashMap;

use crate::context::Cx;

/// How a value lies in memory, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub size: u64,
    pub align: u64,
    niche: Niche,
}

/// Whether a type has a bit pattern to spare, which an enum can use as its tag.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Niche {
    None,
    Unknown,
    Some,
}

/// The layout of a normalized type, if it is known.
pub(crate) fn layout_of(cx: Cx<'_>, env: Env, ty: Ty) -> Option<Layout> {
    Layouts { cx, env, known: FxHashMap::default(), depth: 0 }.of(ty)
}

struct Layouts<'a> {
    cx: Cx<'a>,
    env: Env,
    known: FxHashMap<Ty, Option<Layout>>,
    depth: usize,
}

impl Layout {
    const EMPTY: Layout = Layout { size: 0, align: 1, niche: Niche::None };

    fn word(size: u64, niche: Niche) -> Layout {
        Layout { size, align: size, niche }
    }

    /// Fields one after another. Unless they are `in_order`, they are sorted to need no padding.
    fn of_fields(fields: &[Layout], in_order: bool) -> Option<Layout> {
        let mut whole = Layout::EMPTY;
        for field in fields {
            let start =
                whole.size.checked_next_multiple_of(if in_order { field.align } else { 1 })?;
            whole = Layout {
                size: start.checked_add(field.size)?,
                align: whole.align.max(field.align),
                niche: whole.niche.max(field.niche),
            };
        }
        Some(Layout { size: whole.size.checked_next_multiple_of(whole.align)?, ..whole })
    }

    /// Alternatives in the same bytes.
    fn overlaid(parts: &[Layout], niche: Niche) -> Option<Layout> {
        let align = parts.iter().map(|part| part.align).max()?;
        Some(Layout {
            size: parts.iter().map(|part| part.size).max()?.checked_next_multiple_of(align)?,
            align,
            niche,
        })
    }
}

impl Layouts<'_> {
    fn of(&mut self, ty: Ty) -> Option<Layout> {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        // A type that contains itself has none.
        self.known.insert(ty, None);
        self.depth += 1;
        let is_shallow = self.depth <= self.cx.solver.options().recursion_limit;
        let layout = is_shallow.then(|| with_stack(|| self.compute(ty))).flatten();
        self.depth -= 1;
        self.known.insert(ty, layout);
        layout
    }

    fn all(&mut self, types: impl Iterator<Item = Ty>) -> Option<Vec<Layout>> {
        types.map(|ty| self.of(ty)).collect()
    }

    fn compute(&mut self, ty: Ty) -> Option<Layout> {
        let program = self.cx.program;
        match program.kind(ty) {
            TyKind::Scalar(scalar) => {
                let niche = if matches!(scalar, Scalar::Bool | Scalar::Char) {
                    Niche::Some
                } else {
                    Niche::None
                };
                let size = if scalar == Scalar::Char {
                    4
                } else {
                    scalar.bits(program.pointer_bits).div_ceil(8)
                };
                Some(Layout::word(size.into(), niche))
            }
            TyKind::FnDef(..) => Some(Layout::EMPTY),
            TyKind::FnPtr(_) => self.pointer(Ty::UNIT, Niche::Some),
            TyKind::Ref(_, pointee, _) => self.pointer(pointee, Niche::Some),
            TyKind::RawPtr(pointee, _) => self.pointer(pointee, Niche::None),
            TyKind::Tuple(fields) => Layout::of_fields(&self.all(fields.iter())?, false),
            TyKind::Array(element, len) => {
                let (element, len) = (self.of(element)?, program.const_value(len)? as u64);
                let niche = if len == 0 { Niche::None } else { element.niche };
                Some(Layout { size: element.size.checked_mul(len)?, align: element.align, niche })
            }
            TyKind::Adt(id, args) => self.adt(id, args),
            _ => None,
        }
    }

    fn pointer(&self, pointee: Ty, niche: Niche) -> Option<Layout> {
        let (cx, word) = (self.cx, Layout::word((self.cx.program.pointer_bits / 8).into(), niche));
        if matches!(cx.program.kind(pointee), TyKind::Str | TyKind::Slice(_) | TyKind::Dyn(_)) {
            return Some(Layout { size: 2 * word.size, ..word });
        }
        let sized = cx.lang_bound(pointee, Lang::Sized)?;
        cx.solver.prove(self.env, sized).is_yes().then_some(word)
    }

    fn adt(&mut self, id: AdtId, args: &[Term]) -> Option<Layout> {
        let (cx, adt, attrs) = (self.cx, &self.cx.program[id], self.cx.hir.item(id).attrs);
        if attrs.intersects(Attrs::REPR_PACKED | Attrs::REPR_ALIGN | Attrs::REPR_SIMD) {
            return None;
        }
        let mut variants = Vec::new();
        for variant in &adt.variants {
            let fields: Vec<Ty> =
                variant.fields.iter().map(|field| cx.program.instantiate(field.ty, args)).collect();
            variants.push(self.all(cx.solver.normalize(self.env, fields).ok()?.into_iter())?);
        }
        let is_c = attrs.contains(Attrs::REPR_C);
        match adt.kind {
            AdtKind::Struct => {
                let layout = Layout::of_fields(variants.first()?, is_c)?;
                // The standard library has attributes that add a niche, or hide one.
                Some(match cx.program.decl(id).lang {
                    Some(Lang::Box) => Layout { niche: Niche::Some, ..layout },
                    _ if cx.hir.is_local(id) || layout.size == 0 => layout,
                    _ => Layout { niche: Niche::Unknown, ..layout },
                })
            }
            AdtKind::Union => Layout::overlaid(variants.first()?, Niche::None),
            AdtKind::Enum if is_c => None,
            AdtKind::Enum => self.enumeration(id, &variants),
            AdtKind::Extern => None,
        }
    }

    fn enumeration(&mut self, id: AdtId, variants: &[Vec<Layout>]) -> Option<Layout> {
        let repr = self.cx.program[id].repr;
        let tag = Layout { niche: Niche::Unknown, ..self.of(repr.unwrap_or(Ty::U8))? };
        let has_fields = variants.iter().any(|fields| !fields.is_empty());
        match variants {
            // Its discriminants decide the size of its tag.
            _ if repr.is_none() && (!has_fields || variants.len() > 256) => None,
            [only] if repr.is_none() => Layout::of_fields(only, false),
            [none, some] | [some, none]
                if repr.is_none()
                    && none.is_empty()
                    && some.iter().any(|field| field.niche == Niche::Some) =>
            {
                Layout::of_fields(some, false)
                    .map(|layout| Layout { niche: Niche::Unknown, ..layout })
            }
            _ if repr.is_none()
                && variants.iter().flatten().any(|field| field.niche != Niche::None) =>
            {
                None
            }
            _ => {
                let tagged = variants.iter().map(|fields| {
                    Layout::of_fields(&[&[tag], &fields[..]].concat(), repr.is_some())
                });
                Layout::overlaid(&tagged.collect::<Option<Vec<_>>>()?, Niche::Unknown)
            }
        }
    }
}
