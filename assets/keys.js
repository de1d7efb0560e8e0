// Keys that step. Streamlit's choice buttons would keep the arrow keys after a click, and it has one shortcut a button.
window.gadcoreKeys ??= [
  document.addEventListener("click", ({ detail, target }) => {
    if (detail && target.closest("[data-testid=stButtonGroup]")) setTimeout(() => document.activeElement.blur());
  }, true),
  document.addEventListener("keydown", (event) => {
    const button = document.querySelector({ PageUp: ".st-key-Back button", PageDown: ".st-key-Next button" }[event.key]);
    if (!button) return;
    event.preventDefault();
    button.click();
  }),
];
