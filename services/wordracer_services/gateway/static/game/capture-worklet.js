// Runs on the audio thread: cuts the microphone's signal into timed chunks of 16-bit samples.

const BLOCK = 128;
const CHUNK = Math.ceil((0.025 * sampleRate) / BLOCK) * BLOCK;

class Capture extends AudioWorkletProcessor {
  pcm = new Int16Array(CHUNK);
  filled = 0;
  energy = 0;

  process([[samples = []]]) {
    for (let index = 0; index < samples.length; index++) {
      const sample = Math.max(-1, Math.min(1, samples[index]));
      this.pcm[this.filled + index] = Math.round(sample * 32767);
      this.energy += sample * sample;
    }
    this.filled += BLOCK;
    if (this.filled === CHUNK) {
      const endS = currentTime + BLOCK / sampleRate;
      const chunk = { startS: endS - CHUNK / sampleRate, endS, power: this.energy / CHUNK };
      this.port.postMessage({ ...chunk, pcm: this.pcm }, [this.pcm.buffer]);
      this.pcm = new Int16Array(CHUNK);
      this.filled = this.energy = 0;
    }
    return true;
  }
}

registerProcessor("capture", Capture);
