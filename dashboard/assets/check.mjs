// The card of widgets/check_card.py. Only the answer, or a new category, goes to the server.
const READING_MS = 400; // in which a new card takes no answer, so that a second stroke is lost
const RESEND_MS = 5000; // after which an answer that led nowhere may be given again
const LONG = 600; // characters, from which the marked words may be out of sight
const MENU_HEIGHT = 60;
const states = new WeakMap();

// A string becomes a text node, so nothing that a user wrote is ever read as markup.
function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const keycap = (key) => (key ? make("kbd", {}, key) : "");

export default function ({ data, parentElement, setTriggerValue }) {
  const earlier = states.get(parentElement);
  const isSame = earlier?.item === data.item;
  const options = data.groups.flat();
  const changed = isSame ? earlier.changed : new Map();
  const added = isSame && earlier.isAdding ? options.filter(({ id }) => !earlier.ids.includes(id)) : [];
  if (added.length === 1) changed.set(added[0].id, true);
  const isOn = (option) => changed.get(option.id) ?? option.on;
  const state = { item: data.item, changed, ids: options.map(({ id }) => id), isAdding: false };
  const listening = new AbortController();

  const text = make("div", { className: "check-text", dir: "auto", tabIndex: 0 });
  const why = make("div", { className: "check-why" });
  const summary = make("span", { ariaLive: "polite" });
  const confirm = make("button", { className: "check-confirm", onclick: send }, "Confirm", keycap("Y"));
  const buttons = new Map();
  const groups = data.groups.map((group) => {
    for (const option of group) {
      const button = make("button", { onclick: () => toggle(option) }, keycap(option.key));
      button.append(make("span", { dir: "auto" }, option.label));
      buttons.set(option, button);
    }
    return make("div", { className: "check-options" }, ...group.map((one) => buttons.get(one)));
  });
  const box = make("input", { placeholder: "+ Another category", ariaLabel: "Another category" });
  if (data.many) groups.at(-1).append(make("form", { onsubmit: add }, box));
  const bar = make("div", { className: "check-bar" }, summary, confirm);
  const card = make("div", { className: "check" }, text, why, ...groups, bar);
  card.dataset.item = data.item;

  function draw() {
    const chosen = options.filter(isOn);
    const quotes = [];
    const pieces = data.pieces.map(([words, ids]) => {
      const own = chosen.filter(({ id }) => ids.includes(id));
      if (!(data.many ? own : ids).length) return words;
      const tags = () => own.map(({ label }) => make("small", {}, label));
      quotes.push(make("p", { dir: "auto" }, ...tags(), " ", words));
      return make("span", {}, make("mark", {}, words), ...tags());
    });
    text.replaceChildren(...pieces);
    why.replaceChildren(...(data.many && text.textContent.length > LONG ? quotes : []));
    for (const [option, button] of buttons) button.ariaPressed = isOn(option);
    const names = make("b", {}, chosen.map(({ label }) => label).join(", ") || "No complaint");
    summary.replaceChildren(data.many && chosen.length ? "Complains of " : "", names);
  }

  function toggle(option) {
    const wasOn = isOn(option);
    const rivals = data.many ? [] : data.groups.find((group) => group.includes(option));
    for (const { id } of rivals) changed.set(id, false);
    changed.set(option.id, !(data.many && wasOn));
    draw();
  }

  function pause(milliseconds) {
    confirm.disabled = true;
    setTimeout(() => (confirm.disabled = false), milliseconds);
  }

  function send() {
    if (confirm.disabled) return;
    pause(RESEND_MS);
    const marks = Object.fromEntries(options.map((option) => [option.id, isOn(option)]));
    setTriggerValue("answer", { item: data.item, marks });
  }

  function add(event) {
    event.preventDefault();
    const name = box.value.trim();
    const known = options.find(({ label }) => label.toLowerCase() === name.toLowerCase());
    if (known) {
      changed.set(known.id, true);
    } else if (name) {
      state.isAdding = true;
      pause(RESEND_MS);
      setTriggerValue("add", name);
    }
    box.value = "";
    draw();
    text.focus({ preventScroll: true });
  }

  function onKey(event) {
    if (event.target === box && event.key === "Escape") text.focus({ preventScroll: true });
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.closest("input, textarea, [role=dialog], [role=menu]")) return;
    // By its place on the keyboard, where the layout gives it no Latin letter or digit.
    const isPlain = /^[a-z\d+]$/i.test(event.key);
    const key = isPlain ? event.key.toUpperCase() : event.code.replace(/^(Key|Digit)/, "");
    const option = options.find((one) => one.key === key);
    const isOurs = event.target === document.body || card.contains(event.target);
    const act =
      (option && (() => toggle(option))) ||
      ((key === "Y" || (event.key === "Enter" && isOurs)) && send) ||
      (key === "+" && data.many && (() => box.focus()));
    if (!act) return;
    event.preventDefault();
    event.stopPropagation(); // Streamlit has keys of its own
    if (!event.repeat) act();
  }

  state.remove = () => {
    listening.abort();
    card.remove();
  };
  earlier?.remove();
  states.set(parentElement, state);
  draw();
  parentElement.append(card);
  window.addEventListener("keydown", onKey, { capture: true, signal: listening.signal });
  if (!isSame) pause(READING_MS);
  if (!document.activeElement.matches("input, textarea")) text.focus({ preventScroll: true });
  const { top, bottom } = card.getBoundingClientRect();
  if (earlier && !isSame && (top < MENU_HEIGHT || bottom > innerHeight)) card.scrollIntoView();
  return state.remove;
}
