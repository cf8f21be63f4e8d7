# Times kohonen on a 20 by 20 map, with one pass of training and the mapping: som.R POINTS DIMENSION
arguments <- commandArgs(trailingOnly = TRUE)
points <- matrix(readBin(arguments[1], "double", file.size(arguments[1]) / 8), ncol = as.integer(arguments[2]), byrow = TRUE)
suppressMessages(library(kohonen))
set.seed(1)
seconds <- system.time(map <- som(points, somgrid(20, 20, "rectangular"), rlen = 1))[["elapsed"]]
error <- sum((points - map$codes[[1]][map$unit.classif, ])^2)
cat(sprintf('{"seconds": %f, "answer": %f}', seconds, error))
