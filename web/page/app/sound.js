/** @file Sounds, which are made here and not loaded, and speech. */

import { html } from "../dom.js";
import { state } from "./link.js";

/** @typedef {[start: number, hertz: number, seconds: number, wave: OscillatorType]} Tone */

/** @type {Record<string, Tone[]>} Wood for the men, and a chess computer's beep for the rest. */
const SOUNDS = {
  move: [[0, 190, 0.07, "triangle"], [0, 620, 0.02, "sine"]],
  capture: [[0, 420, 0.04, "triangle"], [0.045, 160, 0.1, "triangle"]],
  check: [[0, 190, 0.07, "triangle"], [0.08, 1047, 0.16, "sine"]],
  end: [[0.2, 784, 0.16, "sine"], [0.36, 659, 0.16, "sine"], [0.52, 523, 0.4, "sine"]],
  refusal: [[0, 120, 0.18, "triangle"]],
};
const VOLUME = 0.3;
const SENTENCES_KEPT = 4;

/** @type {AudioContext | undefined} */
let context;

/** What a screen reader is to say. */
export const announcements = html("div", { class: "unseen", role: "log" });

/** @param {string} name */
export function sound(name) {
  if (state.settings.bell !== "on" || !navigator.userActivation.hasBeenActive) return;
  // Opening the audio device can take longer than a frame, and the move must be seen first.
  requestAnimationFrame(() => setTimeout(ring, 0, SOUNDS[name], performance.now()));
}

/**
 * @param {Tone[]} tones
 * @param {number} wantedAt A hidden page has no frames, and its sounds are not saved up.
 */
function ring(tones, wantedAt) {
  if (performance.now() - wantedAt > 1000) return;
  context ??= new AudioContext();
  for (const [delay, frequency, seconds, type] of tones) {
    const start = context.currentTime + delay;
    const [oscillator, volume] = [new OscillatorNode(context, { frequency, type }), new GainNode(context)];
    volume.gain.setValueAtTime(VOLUME, start).exponentialRampToValueAtTime(0.001, start + seconds);
    oscillator.connect(volume).connect(context.destination);
    oscillator.start(start);
    oscillator.stop(start + seconds);
  }
}

/** @param {string} sentence For a screen reader. */
export function announce(sentence) {
  announcements.append(html("p", {}, sentence));
  if (announcements.children.length > SENTENCES_KEPT) announcements.firstChild?.remove();
}

/**
 * @param {string} sentence
 * @param {boolean} [isImportant]
 */
export function speak(sentence, isImportant = false) {
  announce(sentence);
  const { voice } = state.settings;
  if (document.hidden || !(voice === "on" || (voice === "brief" && isImportant))) return;
  const utterance = new SpeechSynthesisUtterance(sentence);
  // Some voices are services on the network.
  const voices = speechSynthesis.getVoices().filter(({ localService }) => localService);
  utterance.voice = voices.find(({ lang }) => lang.startsWith("en")) ?? null;
  utterance.lang = "en";
  speechSynthesis.speak(utterance);
}
