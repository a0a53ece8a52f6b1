# Prints the expected values of test_statistics.py: Rscript statistics.R
library(emmeans)
options(digits = 10)
trial <- data.frame(
  cultivar = rep(c("A", "B", "C", "D", "E"), each = 4),
  block = factor(rep(1:4, 5)),
  galls = c(2, 5, 0, 3, 6, 14, 4, 9, 18, 35, 12, 22, 60, 41, 30, 95, 150, 210, 88, 170)
)
analyse <- function(plots, formula) {
  model <- lm(formula, plots)
  means <- emmeans(model, "cultivar")
  print(anova(model))
  print(expm1(as.data.frame(summary(means))[c("emmean", "lower.CL", "upper.CL")]))
  print(pairs(means))
  print(summary(contrast(means, "trt.vs.ctrl", ref = 5, adjust = "holm"))$p.value)
}
lost <- c(2, 11, 12, 17)
analyse(trial, log1p(galls) ~ block + cultivar)
analyse(trial[-lost, ], log1p(galls) ~ block + cultivar)
analyse(trial[-lost, ], log1p(galls) ~ cultivar)
print(t.test(trial$galls[trial$cultivar == "D"])$stderr)

# Repeated trials, treatments and isolates. designs.csv holds the plots of each.
designs <- read.csv("designs.csv", colClasses = c(block = "factor"))
show <- function(name, model, specs, reference) {
  cat("\n==", name, "\n")
  print(anova(model))
  means <- emmeans(model, specs)
  table <- as.data.frame(summary(means))
  print(cbind(table[1:2], expm1(table[c("emmean", "lower.CL", "upper.CL")])))
  print(summary(contrast(means, "trt.vs.ctrl", ref = reference, adjust = "holm"))$p.value)
  print(summary(pairs(means))[c("contrast", "p.value")])
}
for (name in unique(designs$design)) {
  plots <- designs[designs$design == name, ]
  plots$y <- log1p(plots$galls)
  if (startsWith(name, "seasons")) {
    formula <- terms(y ~ trial + trial:block + cultivar + trial:cultivar, keep.order = TRUE)
    show(name, lm(formula, plots), ~cultivar, 3)
  } else if (name == "products") {
    show(name, lm(y ~ block + treatment, plots), ~treatment, 3)
  } else {
    show(name, lm(y ~ block + cultivar * treatment, plots), ~ treatment | cultivar, 3)
  }
}
