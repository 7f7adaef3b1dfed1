// A microphone as a real MediaStream, so that all of the page's own audio path is run.
let air;

navigator.mediaDevices.getUserMedia = async () => {
  const context = new AudioContext();
  air = context.createMediaStreamDestination();
  const hiss = Float32Array.from({ length: 16000 }, () => 1e-3 * (Math.random() - 0.5));
  speak(hiss, true);
  return air.stream;
};

window.speak = (samples, loop = false) => {
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: 16000 });
  buffer.copyToChannel(Float32Array.from(samples), 0);
  const source = new AudioBufferSourceNode(air.context, { buffer, loop });
  source.connect(air);
  source.start();
};
