// Sound. After each frame, the mixer's next stretch is scheduled to follow the last without a gap.
// Mixing thus keeps ahead of the speakers by more than a frame, and by more still if frames are
// slow. An AudioWorklet would have to be fed in the same way, and works only over https.

const Sound = {
  LEAST_LEAD: 0.04, // In seconds, like the other times here.
  MOST_LEAD: 0.3,
  BLOCK: 256, // Frames are mixed in multiples of this,
  MOST_FRAMES: 16384, // and no more than this at once.
  context: null,
  mix: null, // Given a number of frames, returns an Int16Array of twice as many samples.
  next: 0, // The frame of the context's clock at which the scheduled sound ends.
  longestGap: 0, // Between two recent frames.

  start(rate, mix) {
    try {
      Sound.context = new AudioContext({ sampleRate: rate });
    } catch {
      return false;
    }
    Object.assign(Sound, { mix, next: 0 });
    return true;
  },

  stop() {
    Sound.context?.close();
    Sound.context = null;
  },

  wake() {
    if (Sound.context && Sound.context.state !== "running") Sound.context.resume().catch(() => {});
  },

  schedule(frames) {
    const { context } = Sound;
    const samples = Sound.mix(frames);
    const buffer = context.createBuffer(2, frames, context.sampleRate);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let i = 0; i < frames; i++) channel[i] = samples[2 * i + side] / 32768;
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(Sound.next / context.sampleRate);
    Sound.next += frames;
  },

  // `gap` is the time since the last call.
  feed(gap) {
    const { context } = Sound;
    if (!context) return;
    const rate = context.sampleRate;
    gap = Math.min(gap, Sound.MOST_LEAD);
    // Until sound is allowed it is mixed unheard, so that music keeps in step with the game.
    if (context.state !== "running") return Sound.mix(Math.round(gap * rate));
    Sound.longestGap = Math.max(gap, Sound.longestGap * 0.5 ** gap);
    const lead = Math.min(Math.max(2 * Sound.longestGap, Sound.LEAST_LEAD), Sound.MOST_LEAD);
    // The device takes a buffer at a time, so it is too late for anything sooner than this.
    const soonest = Math.ceil((context.currentTime + (context.baseLatency ?? 0)) * rate);
    if (Sound.next < context.currentTime * rate) Sound.next = soonest + Sound.BLOCK;
    const frames = Math.ceil((soonest + lead * rate - Sound.next) / Sound.BLOCK) * Sound.BLOCK;
    if (frames > 0) Sound.schedule(Math.min(frames, Sound.MOST_FRAMES));
  },

  open() {
    Events.listenForGestures(Sound.wake);
  },
};
