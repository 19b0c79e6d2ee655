// @ts-check
const steps = [...document.querySelectorAll("details")];
const openAtFirst = new Set(steps.filter((step) => step.open));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const count = /** @type {HTMLOutputElement} */ (document.getElementById("count"));

/**
 * Marks the steps that mention `query`, and opens the way to them. An empty query starts over.
 * @param {string} query
 * @returns {void}
 */
function show(query) {
  const wanted = query.trim().toLowerCase();
  let matches = 0;
  for (const step of steps) step.open = wanted === "" && openAtFirst.has(step);
  for (const step of steps) {
    const summary = /** @type {HTMLElement} */ (step.firstElementChild);
    const isMatch = wanted !== "" && summary.textContent.toLowerCase().includes(wanted);
    summary.classList.toggle("match", isMatch);
    if (!isMatch) continue;
    matches += 1;
    let outer = step.parentElement;
    for (; outer instanceof HTMLDetailsElement && !outer.open; outer = outer.parentElement) outer.open = true;
  }
  count.value = wanted === "" ? "" : `${matches} found`;
}

search.addEventListener("input", () => show(search.value));
document.getElementById("open")?.addEventListener("click", () => steps.forEach((step) => (step.open = true)));
document.getElementById("reset")?.addEventListener("click", () => show((search.value = "")));

// `page.html#Send` opens with that search.
search.value = decodeURIComponent(location.hash.slice(1));
show(search.value);
