// The microphone is a node of the page's own audio context, so a busy machine drops no samples.
function plugMicrophone({ rate, hiss, echo }) {
  const ECHO_DELAY_S = 0.06;
  const connect = AudioNode.prototype.connect;
  let air, looping;

  function sound(samples, sampleRate, loop) {
    const buffer = new AudioBuffer({ length: samples.length, sampleRate });
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(air.context, { buffer, loop });
    source.connect(air);
    source.start();
    return source;
  }

  window.AudioContext = class extends AudioContext {
    constructor() {
      super({ sampleRate: rate });
      air = new GainNode(this);
      this.echo = new DelayNode(this, { delayTime: ECHO_DELAY_S });
      this.echo.connect(new GainNode(this, { gain: echo })).connect(air);
      const noise = Float32Array.from({ length: rate }, () => hiss * 3.5 * (Math.random() - 0.5));
      sound(noise, rate, true);
    }

    createMediaStreamSource() {
      return air;
    }
  };

  window.loudestHeard = 0;
  window.AudioWorkletNode = class extends AudioWorkletNode {
    constructor(...given) {
      super(...given);
      this.port.addEventListener("message", ({ data }) => {
        loudestHeard = Math.max(loudestHeard, Math.sqrt(data.power));
      });
    }
  };

  AudioNode.prototype.connect = function (to, ...rest) {
    const audible = to instanceof AudioDestinationNode && !(this instanceof AudioWorkletNode);
    if (audible) connect.call(this, this.context.echo);
    return connect.call(this, to, ...rest);
  };

  window.microphoneOpened = false;
  navigator.mediaDevices.getUserMedia = async () => {
    microphoneOpened = true;
    return air.context.createMediaStreamDestination().stream;
  };

  // Gives the `performance.now()` at which the audio clock, which may run late, reached `atS`.
  window.untilAudioTime = async (atS) => {
    const silence = new ConstantSourceNode(air.context, { offset: 0 });
    silence.connect(air);
    silence.start();
    silence.stop(atS);
    await new Promise((ended) => (silence.onended = ended));
    return performance.now() - 1000 * (air.context.currentTime - atS);
  };

  window.letAudioRun = (seconds) => untilAudioTime(air.context.currentTime + seconds);

  window.freezeAudio = () => air.context.suspend();

  window.playIntoMicrophone = (encoded, loop) => {
    const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
    const source = sound(new Float32Array(bytes.buffer), 16000, loop);
    if (loop) {
      looping?.stop();
      looping = source;
    }
    return air.context.currentTime;
  };
}
