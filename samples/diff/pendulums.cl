// A port of pendulums.cu by hand, with a slip: 3 pi has lost some of its digits.
__kernel void swing(__global float *angles, __global float *speeds, int count, float time,
                    float step) {
  int i = get_global_id(0);
  if (i >= count) return;
  float angle = angles[i], speed = speeds[i];
  for (int k = 0; k < 16; ++k) {
    float phase = time + k * step;
    float drive = 4.8f * fabs(phase - floor(phase) - 0.5f) - 1.2f;
    speed += (drive - sin(angle) - 0.25f * speed) * (9.424f * step);
    angle += speed * (9.42477796f * step);
  }
  angles[i] = angle;
  speeds[i] = speed;
}
