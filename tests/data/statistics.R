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
  print(expm1(summary(means)$emmean))
  print(pairs(means))
  print(summary(contrast(means, "trt.vs.ctrl", ref = 5, adjust = "holm"))$p.value)
}
lost <- c(2, 11, 12, 17)
analyse(trial, log1p(galls) ~ block + cultivar)
analyse(trial[-lost, ], log1p(galls) ~ block + cultivar)
analyse(trial[-lost, ], log1p(galls) ~ cultivar)
print(t.test(trial$galls[trial$cultivar == "D"])[c("stderr", "conf.int")])
