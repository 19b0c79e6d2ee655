//! A small compiler for a language with type classes. It infers types, refuses overlapping
//! instances, and turns each use of a class into a dictionary argument, read off the evidence.
//!
//! ```text
//! class Show a        where show :: a -> Text
//! class Container c   where type Elem c; first :: c -> Elem c
//! instance Show Int
//! instance Show a => Show (List a)
//! instance Container (List a) where type Elem (List a) = a
//! ```

use std::collections::HashMap;

use lazuli::*;

enum Expr {
    Int(i32),
    List(Vec<Expr>),
    Name(&'static str),
    Call(&'static str, Box<Expr>),
}

/// An expression whose calls carry the class constraints that they need.
enum Core {
    Atom(String),
    List(Vec<Core>),
    Call(&'static str, Vec<Predicate>, Box<Core>),
}

struct Module {
    program: Program,
    list: AdtId,
    functions: HashMap<&'static str, FnId>,
    instances: Vec<(ImplId, &'static str)>,
}

fn prelude(with_overlap: bool) -> Result<Module, BuildError> {
    let b = Builder::new();
    let a = b.param("a");
    let (list, text) = (b.new_struct("List", a), b.ty(b.new_struct("Text", ()), ()));
    let (show, container) = (b.new_trait("Show", ()), b.new_trait("Container", ()));
    let elem = b.new_assoc_type(container, "Elem", ());

    let show_list = b.new_impl(a, b.implements(show, b.ty(list, a)));
    b.add_clause(show_list, b.implements(show, a));
    let list_container = b.new_impl(a, b.implements(container, b.ty(list, a)));
    b.add_value(list_container, elem, (), a);
    let show_int = b.new_impl((), b.implements(show, Ty::I32));
    let mut instances =
        vec![(show_int, "showInt"), (show_list, "showList"), (list_container, "listContainer")];
    if with_overlap {
        instances.push((b.new_impl((), b.implements(show, b.ty(list, Ty::I32))), "showInts"));
    }

    let function = |name, class, output| {
        let id = b.new_fn(name, a, &[a], output);
        b.add_clause(id, b.implements(class, a));
        (name, id)
    };
    let functions =
        HashMap::from([function("show", show, text), function("first", container, b.ty(elem, a))]);
    Ok(Module { program: b.finish()?, list, functions, instances })
}

fn check_instances(module: &Module, solver: &Solver<'_>) -> Result<(), String> {
    let krate = CrateId::new(0);
    for &(id, name) in &module.instances {
        for other in solver.overlap_candidates(krate, id) {
            if let Some(overlap) = solver.overlap(krate, id, other) {
                return Err(format!(
                    "{name} overlaps another instance at {}",
                    module.program.show(overlap.witness)
                ));
            }
        }
    }
    Ok(())
}

struct Checker<'s> {
    module: &'s Module,
    infer: Infer<'s>,
    pending: Fulfillment,
}

impl Checker<'_> {
    fn expect(&mut self, expr: &Expr, expected: Ty) -> Result<Core, String> {
        let (core, found) = self.infer_type(expr)?;
        // `found` may be `Elem c` for a `c` that is not known yet. That only leaves an obligation.
        let program = &self.module.program;
        let mismatch = |error: TypeError| {
            format!("{} is not {}", program.show(error.left), program.show(error.right))
        };
        self.pending
            .extend(self.infer.equate(Cause::default(), found, expected).map_err(mismatch)?);
        Ok(core)
    }

    fn infer_type(&mut self, expr: &Expr) -> Result<(Core, Ty), String> {
        let program = &self.module.program;
        Ok(match expr {
            Expr::Int(value) => (Core::Atom(value.to_string()), Ty::I32),
            Expr::Name(name) => (Core::Atom(name.to_string()), program.mk_ty_param(0)),
            Expr::List(elements) => {
                let element = self.infer.new_ty_var();
                let elements =
                    elements.iter().map(|it| self.expect(it, element)).collect::<Result<_, _>>()?;
                (Core::List(elements), program.mk_adt(self.module.list, &[element.term()]))
            }
            Expr::Call(name, argument) => {
                let id =
                    *self.module.functions.get(name).ok_or(format!("{name} is not defined"))?;
                let args = self.infer.fresh_args(id);
                let clauses = program
                    .decl(id)
                    .clauses
                    .iter()
                    .map(|it| program.instantiate(it.predicate, &args));
                let needs: Vec<_> = clauses.collect();
                self.pending
                    .extend(needs.iter().map(|&it| self.infer.obligation(Cause::default(), it)));
                let argument =
                    self.expect(argument, program.instantiate(program[id].inputs[0], &args))?;
                (
                    Core::Call(name, needs, Box::new(argument)),
                    program.instantiate(program[id].output, &args),
                )
            }
        })
    }

    fn emit(&mut self, core: &Core) -> String {
        match core {
            Core::Atom(text) => text.clone(),
            Core::List(elements) => format!(
                "[{}]",
                elements.iter().map(|it| self.emit(it)).collect::<Vec<_>>().join(", ")
            ),
            Core::Call(name, needs, argument) => {
                let proofs: Vec<_> =
                    needs.iter().filter_map(|&need| self.infer.evidence(need)).collect();
                let dictionaries: String =
                    proofs.iter().map(|it| self.dictionary(it, it.root()) + " ").collect();
                format!("({name} {dictionaries}{})", self.emit(argument))
            }
        }
    }

    /// An instance applied to the dictionaries of its own constraints, or the caller's dictionary.
    fn dictionary(&self, proof: &ProofTree, goal: GoalId) -> String {
        let used = &proof[goal].candidates[0];
        let instance =
            self.module.instances.iter().find(|(id, _)| used.source == Source::Impl(*id));
        let name = instance.map_or("dict", |(_, name)| name);
        let nested: String = used
            .nested
            .iter()
            .map(|&(goal, _)| format!(" {}", self.dictionary(proof, goal)))
            .collect();
        if nested.is_empty() { name.to_owned() } else { format!("({name}{nested})") }
    }
}

/// Compiles the body of a function with the signature `Show a => a -> _`.
fn compile(module: &Module, body: &Expr) -> Result<String, String> {
    let solver = Solver::new(&module.program);
    check_instances(module, &solver)?;
    let scope = module.functions["show"];
    let mut checker = Checker {
        module,
        infer: solver.infer(solver.env_of(scope)),
        pending: Fulfillment::default(),
    };
    let (core, _) = checker.infer_type(body)?;
    match checker.pending.finish(&mut checker.infer).first() {
        None => Ok(checker.emit(&core)),
        Some(unsolved) => {
            let leaf = checker.infer.blame(unsolved.obligation.predicate).leaf;
            Err(format!("cannot find an instance {}", module.program.show(leaf).in_scope(scope.0)))
        }
    }
}

fn examples() -> Result<Vec<Result<String, String>>, BuildError> {
    let call = |name, argument| Expr::Call(name, Box::new(argument));
    let list = |element| Expr::List(vec![element]);
    let module = prelude(false)?;
    Ok(vec![
        compile(&module, &call("show", call("first", list(list(Expr::Int(1)))))),
        compile(&module, &call("show", list(Expr::Name("x")))),
        compile(&module, &call("show", list(call("show", Expr::Int(1))))),
        compile(&prelude(true)?, &Expr::Int(1)),
    ])
}

fn main() -> Result<(), BuildError> {
    for result in examples()? {
        println!("{}", result.unwrap_or_else(|error| format!("error: {error}")));
    }
    Ok(())
}

#[test]
fn compiles_and_refuses() {
    let expected = [
        Ok("(show (showList showInt) (first listContainer [[1]]))"),
        Ok("(show (showList dict) [x])"),
        Err("cannot find an instance Text: Show"),
        Err("showList overlaps another instance at List<i32>: Show"),
    ];
    assert_eq!(examples().unwrap(), expected.map(|it| it.map(String::from).map_err(String::from)));
}
