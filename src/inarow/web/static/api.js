// Calls to the JSON API.

const RETRIES = 5;

/** The call's answer. It waits and tries again while the server is busy. Aborting `signal` ends its search. */
export async function call(name, body, signal) {
  for (let attempt = 1; ; attempt++) {
    const response = await send(name, body, signal);
    const answer = await response.json().catch(() => null);
    signal?.throwIfAborted();
    if (response.ok && answer) return answer;
    if (![429, 503].includes(response.status) || attempt > RETRIES) {
      throw new Error(answer?.detail ?? `The server answered with status ${response.status}.`);
    }
    await pause(attempt);
  }
}

/** Passes each of a call's lines to `hear` as it comes. It returns when the server ends them. */
export async function stream(name, body, signal, hear) {
  const response = await send(name, body, signal);
  if (!response.ok) throw new Error((await response.json().catch(() => null))?.detail ?? "The server is busy.");
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part; !(part = await reader.read()).done; ) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    for (const news of lines.map((line) => JSON.parse(line))) await (news.detail ? pause(2) : hear(news));
  }
}

function send(name, body, signal) {
  const request = body ? { method: "POST", body: JSON.stringify(body), signal } : { signal };
  return fetch(`api/${name}`, request).catch(() => {
    signal?.throwIfAborted();
    throw new Error("The server does not answer. Is inarow serve still running?");
  });
}

const pause = (attempt) => new Promise((resume) => setTimeout(resume, 500 * attempt));
