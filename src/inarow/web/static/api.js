// Calls to the JSON API.

const RETRIES = 5;

/** The call's answer. It waits and tries again while the server is busy. Aborting `signal` ends its search. */
export async function call(name, body, signal) {
  const request = body ? { method: "POST", body: JSON.stringify(body), signal } : { signal };
  for (let attempt = 1; ; attempt++) {
    const response = await fetch(`api/${name}`, request).catch(() => {
      signal?.throwIfAborted();
      throw new Error("The server does not answer. Is inarow serve still running?");
    });
    const answer = await response.json().catch(() => null);
    signal?.throwIfAborted();
    if (response.ok && answer) return answer;
    if (![429, 503].includes(response.status) || attempt > RETRIES) {
      throw new Error(answer?.detail ?? `The server answered with status ${response.status}.`);
    }
    await new Promise((resume) => setTimeout(resume, 500 * attempt));
  }
}
