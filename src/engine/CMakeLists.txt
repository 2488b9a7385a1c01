target_sources(acuity PRIVATE
  conversion_plan.cpp conversion_trial.cpp device_conversion.cpp
  backend_choice.cpp device_plan.cpp engine.cpp frame_layout.cpp gpu_runner.cpp image_ring.cpp
  kernel_trial.cpp pipeline.cpp score_assembler.cpp scorer.cpp unpacking.cpp work_plan.cpp)
acuity_add_kernel(cell_sums cell_sums.k)
acuity_add_kernel(unpack unpack.k)
