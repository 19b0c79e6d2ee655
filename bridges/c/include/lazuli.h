#ifndef LAZULI_H
#define LAZULI_H

// Generated. To update it, run `UPDATE_EXPECT=1 cargo test -p lazuli-c`.

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// Whether a goal holds, or a crate is free of errors.
typedef enum {
  // It does.
  LAZULI_VERDICT_YES,
  // It does not.
  LAZULI_VERDICT_NO,
  // It could not be decided.
  LAZULI_VERDICT_MAYBE,
  // The question is faulty, or past a limit.
  LAZULI_VERDICT_ERROR,
} LazuliVerdict;

// What can prove a goal.
typedef enum {
  // An impl.
  LAZULI_SOURCE_IMPL,
  // A where-clause, or a bound of an associated or `dyn` type.
  LAZULI_SOURCE_CLAUSE,
  // A rule of the language.
  LAZULI_SOURCE_BUILTIN,
} LazuliSource;

// What a diagnostic is about.
typedef enum {
  // An error in syntax, names, types or traits.
  LAZULI_KIND_ERROR,
  // A use of a place that has no value, or a move from one that must keep it.
  LAZULI_KIND_MOVE,
  // An access that conflicts with a borrow.
  LAZULI_KIND_LOAN,
  // A lifetime or a type that is not known to outlive another.
  LAZULI_KIND_SUBSET,
  // A change to a place that is not mutable.
  LAZULI_KIND_MUTABILITY,
  // Something that does not change the verdict.
  LAZULI_KIND_WARNING,
  // Something that could not be checked.
  LAZULI_KIND_UNDECIDED,
  // Input past a limit.
  LAZULI_KIND_LIMIT,
} LazuliKind;

// Rust source with the standard library, and the answers about it so far.
// Several threads may ask it at once.
typedef struct LazuliCrate LazuliCrate;

// Declarations, and the answers about them so far.
//
// Declare it, call `lazuli_program_finish`, and then ask. Terms can be made at any time.
// A call that is misused returns none, and `lazuli_program_error` says why.
typedef struct LazuliProgram LazuliProgram;

// Private to the library.
typedef struct LazuliStorage LazuliStorage;

// A type, a lifetime, a const or a predicate of one program. Equal terms have equal ids, and the
// id 0 is none.
typedef struct {
  // Its number.
  uint32_t id;
} LazuliTerm;

// A declaration of one program. The id 0 is none.
typedef struct {
  // Its number.
  uint32_t id;
} LazuliDef;

// A goal of a declared program, with what proves it.
typedef struct {
  // The goal.
  LazuliTerm goal;
  // The goal in Rust's syntax.
  const char *text;
  // What proves it.
  LazuliSource source;
  // The impl, or none.
  LazuliDef impl_def;
  // The clause, or none.
  LazuliTerm clause;
  // The impl's generic arguments.
  const LazuliTerm *args;
  // How many.
  size_t arg_count;
  // The evidence for its conditions, as positions in the same list. A goal of an auto trait may
  // lead back to itself.
  const size_t *nested;
  // How many.
  size_t nested_count;
} LazuliEvidence;

// A stretch of source. Lines and columns start at 1, and columns count characters.
// Where there is no source, the file is empty and the numbers are 0.
typedef struct {
  const char *file;
  size_t line;
  size_t column;
  size_t end_line;
  size_t end_column;
} LazuliLocation;

// A line of an explanation: a goal, or a way to prove the goal above it.
typedef struct {
  // How many steps it lies under. Goals are at even depths.
  size_t depth;
  // The goal, or the impl, clause or rule.
  const char *text;
  // Whether it holds.
  LazuliVerdict verdict;
  // Where the impl or clause is written.
  LazuliLocation location;
} LazuliStep;

// A place, with what is said of it.
typedef struct {
  // The place.
  LazuliLocation location;
  // The words, which may be empty.
  const char *message;
} LazuliLabel;

// One message.
typedef struct {
  // What it is about.
  LazuliKind kind;
  // rustc's code, such as `E0277`, or empty.
  const char *code;
  // The headline.
  const char *message;
  // Its places. The first is the main one.
  const LazuliLabel *labels;
  // At least one.
  size_t label_count;
  // Background and advice.
  const char *const *notes;
  // How many.
  size_t note_count;
} LazuliDiagnostic;

// An answer. It owns all that it points to, until the caller frees it with `lazuli_result_free`.
// No pointer in it is null.
typedef struct {
  // The answer.
  LazuliVerdict verdict;
  // After yes, the normal form or the goal with its unknowns filled in. Otherwise the reason, if
  // the diagnostics do not give it.
  const char *text;
  // After yes in a declared program, the term that `text` spells.
  LazuliTerm term;
  // From `lazuli_evidence`: after yes the proof, whose root is first. After maybe, the rivals.
  const LazuliEvidence *evidence;
  // How many.
  size_t evidence_count;
  // From `lazuli_crate_explain`, in reading order.
  const LazuliStep *steps;
  // How many.
  size_t step_count;
  // A crate's errors, or why its goal does not hold.
  const LazuliDiagnostic *diagnostics;
  // How many.
  size_t diagnostic_count;
  // Private to the library.
  LazuliStorage *storage;
} LazuliResult;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Whether a predicate holds. Unless `scope` is none, it is a function, an impl or a struct whose
// parameters the goal may mention and whose clauses are assumed.
LazuliResult *lazuli_prove(LazuliProgram *program, LazuliDef scope, LazuliTerm goal);

// As `lazuli_prove`, with the proof, or with the rival candidates of an ambiguous goal.
LazuliResult *lazuli_evidence(LazuliProgram *program, LazuliDef scope, LazuliTerm goal);

// A type with its associated types resolved.
LazuliResult *lazuli_normalize(LazuliProgram *program, LazuliDef scope, LazuliTerm ty);

// Whether two impls overlap, as crate 0 sees them. After yes, the term is a goal that both prove.
LazuliResult *lazuli_overlap(LazuliProgram *program, LazuliDef a, LazuliDef b);

// `trait Name<params> {}`
LazuliDef lazuli_new_trait(LazuliProgram *program,
                           const char *name,
                           const LazuliTerm *params,
                           size_t count);

// `type Name<params>;` in a trait.
LazuliDef lazuli_new_assoc_type(LazuliProgram *program,
                                LazuliDef owner,
                                const char *name,
                                const LazuliTerm *params,
                                size_t count);

// `struct Name<params> {}`. An enum is a struct with the fields of all its variants.
LazuliDef lazuli_new_struct(LazuliProgram *program,
                            const char *name,
                            const LazuliTerm *params,
                            size_t count);

// `impl<params> Trait for Type {}`, where `header` is from `lazuli_implements`.
LazuliDef lazuli_new_impl(LazuliProgram *program,
                          const LazuliTerm *params,
                          size_t count,
                          LazuliTerm header);

// `fn name<params>(inputs) -> output`
LazuliDef lazuli_new_fn(LazuliProgram *program,
                        const char *name,
                        const LazuliTerm *params,
                        size_t count,
                        const LazuliTerm *inputs,
                        size_t input_count,
                        LazuliTerm output);

// `type Item<params> = value;` in an impl.
void lazuli_add_value(LazuliProgram *program,
                      LazuliDef owner,
                      LazuliDef item,
                      const LazuliTerm *params,
                      size_t count,
                      LazuliTerm value);

// A field of a struct.
void lazuli_add_field(LazuliProgram *program, LazuliDef owner, const char *name, LazuliTerm ty);

// `where clause`. A trait's clause about `Self` is a supertrait.
void lazuli_add_clause(LazuliProgram *program, LazuliDef owner, LazuliTerm clause);

// A bound of an associated type, as a predicate about that type.
void lazuli_add_bound(LazuliProgram *program, LazuliDef owner, LazuliTerm bound);

// Marks an impl as `negative`, or a trait as `auto` or as having the built-in rules of `sized`,
// `copy`, `clone`, `tuple` or `unsize`.
void lazuli_mark(LazuliProgram *program, LazuliDef def, const char *mark);

// Puts the declarations that follow in another crate than crate 0. Only overlap depends on it.
void lazuli_set_crate(LazuliProgram *program, uint16_t number);

// Loads the crate whose root is at `path`, and the caller frees it with `lazuli_crate_free`.
//
// Unless `source` is null, it is the root's text. A null edition is 2024. If the crate cannot be
// read, each question about it gives an error that says why.
LazuliCrate *lazuli_crate_load(const char *path, const char *source, const char *edition);

// Frees a crate. Results that came from it stay valid.
void lazuli_crate_free(LazuliCrate *krate);

// The errors that rustc would give, in source order. With bodies, that includes the borrow checker's.
LazuliResult *lazuli_crate_check(const LazuliCrate *krate,
                                 bool with_bodies);

// Whether a goal such as `Vec<u8>: IntoIterator<Item = _>` holds, in the item at the path `within`
// or, if that is null, at the crate's root.
LazuliResult *lazuli_crate_prove(const LazuliCrate *krate, const char *within, const char *goal);

// As `lazuli_crate_prove`, with the steps of the proof or of the attempts at one.
LazuliResult *lazuli_crate_explain(const LazuliCrate *krate, const char *within, const char *goal);

// A type with its aliases resolved.
LazuliResult *lazuli_crate_normalize(const LazuliCrate *krate, const char *within, const char *ty);

// An empty program, which the caller frees with `lazuli_program_free`.
LazuliProgram *lazuli_program_new(void);

// Ends the declarations. It is false if any call so far was misused.
bool lazuli_program_finish(LazuliProgram *program);

// The first misuse of a program, or null. The program owns the text.
const char *lazuli_program_error(const LazuliProgram *program);

// Frees a program. Results that came from it stay valid.
void lazuli_program_free(LazuliProgram *_program);

// Frees a result, with all that it points to.
void lazuli_result_free(LazuliResult *_result);

// A type parameter, which any number of declarations can list as their own.
LazuliTerm lazuli_param(LazuliProgram *program, const char *name, bool maybe_unsized);

// A lifetime parameter, or a variable for `lazuli_for_all`. `'static` is itself.
LazuliTerm lazuli_lifetime(LazuliProgram *program, const char *name);

// A const parameter.
LazuliTerm lazuli_const_param(LazuliProgram *program, const char *name, LazuliTerm ty);

// A type for a question to find. Within one question, one number is one type.
LazuliTerm lazuli_unknown(LazuliProgram *program, uint16_t number);

// `u8` or another number type, `bool`, `char`, `str`, `!` or `Self`.
LazuliTerm lazuli_builtin(LazuliProgram *program, const char *name);

// A struct or an associated type with its arguments. An associated type's start with the self type.
LazuliTerm lazuli_type(LazuliProgram *program, LazuliDef def, const LazuliTerm *args, size_t count);

// `(fields)`
LazuliTerm lazuli_tuple(LazuliProgram *program, const LazuliTerm *fields, size_t count);

// `&'lifetime referent`, or a raw pointer if the lifetime is none.
LazuliTerm lazuli_pointer(LazuliProgram *program,
                          LazuliTerm lifetime,
                          LazuliTerm referent,
                          bool is_mutable);

// `[element; length]`, or a slice if the length is none.
LazuliTerm lazuli_array(LazuliProgram *program, LazuliTerm element, LazuliTerm length);

// A const of the type `usize`.
LazuliTerm lazuli_usize(LazuliProgram *program, uint64_t value);

// `for<lifetimes> fn(inputs) -> output`
LazuliTerm lazuli_fn_pointer(LazuliProgram *program,
                             const LazuliTerm *lifetimes,
                             size_t count,
                             const LazuliTerm *inputs,
                             size_t input_count,
                             LazuliTerm output);

// `Type: Trait<rest>`, where `args` are the type and then the rest.
LazuliTerm lazuli_implements(LazuliProgram *program,
                             LazuliDef def,
                             const LazuliTerm *args,
                             size_t count);

// `a == b`. If `a` is an associated type, this can be a clause.
LazuliTerm lazuli_equal(LazuliProgram *program, LazuliTerm a, LazuliTerm b);

// `longer: 'shorter`, of a type or a lifetime.
LazuliTerm lazuli_outlives(LazuliProgram *program, LazuliTerm longer, LazuliTerm shorter);

// `for<lifetimes> predicate`
LazuliTerm lazuli_for_all(LazuliProgram *program,
                          const LazuliTerm *lifetimes,
                          size_t count,
                          LazuliTerm predicate);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LAZULI_H */
