// What a front end in C++ does with lazuli: declare a program and read evidence, then load Rust
// source and print its errors. Each result is copied into standard containers and freed.
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "lazuli.h"

using Program = std::unique_ptr<LazuliProgram, decltype(&lazuli_program_free)>;
using Crate = std::unique_ptr<LazuliCrate, decltype(&lazuli_crate_free)>;

struct Result : std::unique_ptr<LazuliResult, decltype(&lazuli_result_free)> {
    Result(LazuliResult *result) : unique_ptr(result, lazuli_result_free) {}
};

struct Proof {
    std::string goal;
    uint32_t impl;
    std::vector<size_t> nested;
};

struct Error {
    LazuliKind kind;
    std::string headline;
    std::vector<std::string> labels;
};

static std::vector<Proof> copy_evidence(Result result) {
    std::vector<Proof> proofs;
    for (size_t i = 0; i < result->evidence_count; i++) {
        const LazuliEvidence &it = result->evidence[i];
        proofs.push_back({it.text, it.impl_def.id, {it.nested, it.nested + it.nested_count}});
    }
    return proofs;
}

static std::vector<Error> copy_errors(Result result) {
    std::vector<Error> errors;
    for (size_t i = 0; i < result->diagnostic_count; i++) {
        const LazuliDiagnostic &it = result->diagnostics[i];
        errors.push_back({it.kind, std::string(it.code) + " " + it.message, {}});
        for (size_t j = 0; j < it.label_count; j++) {
            const LazuliLocation &at = it.labels[j].location;
            errors.back().labels.push_back(std::string(at.file) + ":" + std::to_string(at.line) + ":" +
                                           std::to_string(at.column) + ": " + it.labels[j].message);
        }
    }
    return errors;
}

static bool declare_and_ask() {
    Program owner(lazuli_program_new(), lazuli_program_free);
    LazuliProgram *p = owner.get();
    LazuliTerm t = lazuli_param(p, "T", false), u8 = lazuli_builtin(p, "u8");
    LazuliDef show = lazuli_new_trait(p, "Show", nullptr, 0);
    LazuliDef text = lazuli_new_assoc_type(p, show, "Text", nullptr, 0);
    LazuliDef list = lazuli_new_struct(p, "List", &t, 1);

    // impl Show for u8 { type Text = char; }
    LazuliDef for_u8 = lazuli_new_impl(p, nullptr, 0, lazuli_implements(p, show, &u8, 1));
    lazuli_add_value(p, for_u8, text, nullptr, 0, lazuli_builtin(p, "char"));
    // impl<T: Show> Show for List<T> { type Text = List<T::Text>; }
    LazuliTerm list_of_t = lazuli_type(p, list, &t, 1), text_of_t = lazuli_type(p, text, &t, 1);
    LazuliDef for_list = lazuli_new_impl(p, &t, 1, lazuli_implements(p, show, &list_of_t, 1));
    lazuli_add_clause(p, for_list, lazuli_implements(p, show, &t, 1));
    lazuli_add_value(p, for_list, text, nullptr, 0, lazuli_type(p, list, &text_of_t, 1));
    if (!lazuli_program_finish(p)) {
        std::cerr << lazuli_program_error(p) << "\n";
        return false;
    }

    LazuliTerm bytes = lazuli_type(p, list, &u8, 1);
    std::cout << Result(lazuli_normalize(p, {}, lazuli_type(p, text, &bytes, 1)))->text << "\n";
    std::vector<Proof> proofs = copy_evidence(lazuli_evidence(p, {}, lazuli_implements(p, show, &bytes, 1)));
    for (const Proof &proof : proofs) {
        std::cout << proof.goal << " by the impl for " << (proof.impl == for_list.id ? "lists" : "u8");
        for (size_t nested : proof.nested) std::cout << ", given " << proofs[nested].goal;
        std::cout << "\n";
    }
    return true;
}

static const char *SOURCE = R"(fn moved(text: String) -> String {
    drop(text);
    text
}
fn loaned(mut bytes: Vec<u8>) -> u8 {
    let first = &bytes[0];
    bytes.clear();
    *first
}
fn subset<'a, 'b>(text: &'a str) -> &'b str {
    text
}
)";

static void load_and_check() {
    Crate crate(lazuli_crate_load("input.rs", SOURCE, "2024"), lazuli_crate_free);
    std::cout << Result(lazuli_crate_prove(crate.get(), nullptr, "Vec<u8>: IntoIterator<Item = _>"))->text << "\n";
    for (const Error &error : copy_errors(lazuli_crate_check(crate.get(), true))) {
        const char *kind = error.kind == LAZULI_KIND_MOVE     ? "move"
                           : error.kind == LAZULI_KIND_LOAN   ? "loan"
                           : error.kind == LAZULI_KIND_SUBSET ? "subset"
                                                              : "other";
        std::cout << kind << " error: " << error.headline << "\n";
        for (const std::string &label : error.labels) std::cout << "  " << label << "\n";
    }
}

int main() {
    if (!declare_and_ask()) return 1;
    load_and_check();
}
