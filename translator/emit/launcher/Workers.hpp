namespace cuport_launcher {

/// Runs kernels in block form, where each work-item draws whole blocks from a counter. The counter
/// and the blocks' state are in scratch memory, which a grid-wide barrier also uses.
class Workers {
public:
  explicit Workers(const Program &program) : program(program) {}

  /// A kernel that stops at a grid-wide barrier needs a worker for each block.
  std::size_t countFor(const Launch &launch, bool isResumable) const {
    const std::uint64_t blocks = launch.grid.count();
    return isResumable ? blocks : std::min<std::uint64_t>(blocks, program.computeUnits());
  }

  const cl::Buffer &scratch(std::size_t workers = 0, std::size_t workerBytes = 0,
                            std::size_t sharedBytes = 0) {
    const std::size_t shared = (sharedBytes + 2 * kAlignment - 1) / kAlignment * kAlignment;
    const std::size_t bytes = kAlignment + workers * (workerBytes + shared);
    if (!buffer() || buffer.getInfo<CL_MEM_SIZE>() < bytes) {
      buffer = cl::Buffer(program.context, CL_MEM_READ_WRITE, bytes);
      program.queue.enqueueFillBuffer(buffer, cl_uchar{0}, 0, bytes);
    }
    return buffer;
  }

  cl::Event run(const cl::Kernel &kernel, std::size_t workers) const {
    cl::Event done;
    program.queue.enqueueNDRangeKernel(kernel, cl::NullRange, workers, 1, nullptr, &done);
    return done;
  }

  /// Launches once for each stretch between grid-wide barriers.
  cl::Event runPhases(cl::Kernel &kernel, std::size_t workers, cl_uint phaseArgument) const {
    for (cl_uint phase = 0;; ++phase) {
      kernel.setArg(phaseArgument, phase);
      cl::Event done = run(kernel, workers);
      cl_uint unfinished = 0;
      program.queue.enqueueReadBuffer(buffer, CL_TRUE, kUnfinished, sizeof unfinished, &unfinished);
      if (!unfinished) return done;
      program.queue.enqueueFillBuffer(buffer, cl_uint{0}, kUnfinished, sizeof unfinished);
    }
  }

private:
  enum : std::size_t { kAlignment = 128, kUnfinished = 4 };
  Program program;
  cl::Buffer buffer;
};

} // namespace cuport_launcher
