// Keys, and page changes without a reload. Every link and form also works without this script.
"use strict";

// The second half of a double click or tap arrives within this time, and was not meant for the page that it finds.
const SETTLING_MS = 350;

let busy = false;
let settling;

async function visit(address, options = {}) {
  if (busy) return;
  busy = true;
  try {
    const headers = { "badgelink-reviewer": encodeURIComponent(document.getElementById("reviewer")?.value ?? "") };
    const response = await fetch(address, { ...options, headers });
    const next = new DOMParser().parseFromString(await response.text(), "text/html");
    document.getElementById("page").replaceChildren(...next.getElementById("page").childNodes);
    document.getElementById("offline").hidden = true;
    if (response.url !== location.href || document.getElementById("question")) scrollTo(0, 0);
    if (response.ok && response.url !== location.href) history.pushState(null, "", response.url);
    document.querySelector("[autofocus]")?.focus();
    document.body.classList.add("settling");
    clearTimeout(settling);
    settling = setTimeout(() => document.body.classList.remove("settling"), SETTLING_MS);
  } catch {
    document.getElementById("offline").hidden = false;
  } finally {
    busy = false;
  }
}

function step(by) {
  const stops = [...document.querySelectorAll("[data-step]")];
  const stop = stops[stops.indexOf(document.activeElement) + by];
  stop?.focus();
  return Boolean(stop);
}

function press(event) {
  // On a keyboard without Latin letters, the key's position stands in for its letter.
  const key = /^[ -~]$/.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "");
  const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key.toLowerCase());
  if (control?.matches("input")) control.select();
  else control?.click();
  return Boolean(control);
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input:not([type=checkbox])")) {
    if (event.key === "Escape") event.target.blur();
  } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    if (step(event.key === "ArrowDown" ? 1 : -1)) event.preventDefault();
  } else if (event.key === " " && event.target.matches("td > a")) {
    event.target.parentElement.querySelector("[type=checkbox]")?.click();
    event.preventDefault();
  } else if (!event.repeat && press(event)) {
    event.preventDefault();
  }
});

addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  const action = event.submitter?.getAttribute("formaction") ?? form.action;
  if (form.method === "get") visit(`${action}?${body}`);
  else if (!document.body.classList.contains("settling")) visit(action, { method: "POST", body });
});

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  visit(link.href);
});

addEventListener("popstate", () => location.reload());
