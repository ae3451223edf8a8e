made: app.cu
	nvcc app.cu -o made
