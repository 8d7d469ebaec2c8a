# Fit the one-group probit model with an R package.
# Arguments: sampler, votes file, dimensions, kept draws, output file, rows of a left and a right member.
# Writes the draws of the ideal points as doubles, and prints the CPU seconds spent sampling.
arguments <- commandArgs(trailingOnly = TRUE)
votes <- as.matrix(read.csv(arguments[2], header = FALSE))
rownames(votes) <- paste0("L", seq_len(nrow(votes)))
dims <- as.integer(arguments[3])
draws <- as.integer(arguments[4])
set.seed(1)

if (arguments[1] == "MCMCpack") {
  suppressMessages(library(MCMCpack))
  sides <- setNames(list("-", "+"), paste0("L", arguments[6:7]))
  spent <- system.time(fit <- MCMCirt1d(votes, theta.constraints = sides, burnin = 1000, mcmc = draws))
  positions <- as.matrix(fit)
} else {
  suppressMessages(library(pscl))
  chamber <- rollcall(votes, legis.names = rownames(votes))
  spent <- system.time(invisible(capture.output(
    fit <- ideal(chamber, d = dims, maxiter = draws + 1000, burnin = 1001, thin = 1)
  )))
  positions <- fit$x
}
writeBin(as.vector(positions), arguments[5])
cat(spent[["user.self"]] + spent[["sys.self"]], "\n")
