const buttons = [...document.querySelectorAll("button")];
const numbers = (element, key) => element.dataset[key].split(" ").filter(Boolean);

// Lights up what shares a place or a finding with the button. Choosing it again clears the page.
function choose(chosen) {
  const isOn = chosen.getAttribute("aria-pressed") === "false";
  for (const button of buttons) button.setAttribute("aria-pressed", isOn && button === chosen);
  for (const key of ["live", "path"]) {
    const wanted = isOn ? numbers(chosen, key) : [];
    for (const element of document.querySelectorAll("main [data-live], aside [data-live]")) {
      const isLit = numbers(element, key).some((number) => wanted.includes(number));
      element.classList.toggle(key, isLit);
    }
  }
  for (const pane of document.querySelectorAll("main, aside")) {
    const first = pane.querySelector(".path:not(.edge)") ?? pane.querySelector(".live");
    const inline = pane.localName === "main" ? "center" : "start";
    first?.scrollIntoView({ block: "center", inline });
  }
}

for (const button of buttons) button.addEventListener("click", () => choose(button));
const firstFinding = document.querySelector("button.finding");
if (firstFinding) choose(firstFinding);
